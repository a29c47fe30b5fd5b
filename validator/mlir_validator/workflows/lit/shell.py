"""A RUN line's commands, as lit's own shell would split it. Nothing here runs or expands them."""

import re
import shlex
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from mlir_validator.workflows.lit.skips import Skip, Why

_TOKEN = re.compile(
    r"""\s+
    | (?P<operator> && | \|\| | \|& | \| | ; )
    | (?P<redirection> \d?(?:>>|>&|>|<<|<&|<) | &>>? )
    | (?P<word> (?: [^\s'"\\|&;<>] | \\. | '[^']*' | "(?:[^"\\]|\\.)*+" )++ )
    | (?P<stray> . )""",
    re.VERBOSE | re.DOTALL,
)


@dataclass
class Command:
    words: list[str] = field(default_factory=list)
    stdin: str | None = None
    stdout: str | None = None
    appends: bool = False


def pipelines(line: str, expand: Callable[[str], str] = str) -> list[list[Command]]:
    """Those joined by `&&`, `||` or `;`, in order. `expand` is applied to each word."""
    found = [[Command()]]
    tokens = _tokens(line, expand)
    for kind, text in tokens:
        command = found[-1][-1]
        if kind == "word":
            command.words.append(text)
        elif kind == "redirection":
            following, place = next(tokens, ("", ""))
            if following != "word":
                raise Skip(Why.UNREADABLE, f"no file follows '{text}'")
            _redirect(command, text, place)
        elif not command.words:
            raise Skip(Why.UNREADABLE, f"no command comes before '{text}'")
        elif text in ("|", "|&"):
            found[-1].append(Command())
        else:
            found.append([Command()])
    if not found[-1][-1].words and len(found.pop()) > 1:
        raise Skip(Why.UNREADABLE, "no command follows '|'")
    return found


def _tokens(line: str, expand: Callable[[str], str]) -> Iterator[tuple[str, str]]:
    for match in _TOKEN.finditer(line):
        if match.lastgroup == "stray":
            problem = "a quote is never closed" if match[0] in "'\"" else f"a stray '{match[0]}'"
            raise Skip(Why.UNREADABLE, problem)
        if match.lastgroup == "word":
            yield "word", expand("".join(shlex.split(match[0])))
        elif match.lastgroup:
            yield match.lastgroup, match[0]


def _redirect(command: Command, operator: str, place: str) -> None:
    if operator in ("<", "0<"):
        command.stdin = place
    elif operator.lstrip("1&") in (">", ">>") or (operator == ">&" and not place.isdigit()):
        command.stdout, command.appends = place, operator.endswith(">>")
