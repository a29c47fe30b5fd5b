"""A RUN line's commands, as lit's own shell splits it. Nothing here runs or expands them."""

from collections.abc import Callable
from typing import Any

from lit.ShCommands import Seq
from lit.ShUtil import ShParser

from mlir_encodings.lazy_dataclasses import dataclass


@dataclass
class Command:
    words: list[str]
    stdin: str | None = None
    stdout: str | None = None
    appends: bool = False


def pipelines(line: str, expand: Callable[[str], str] = str) -> list[list[Command]]:
    """Those joined by `&&`, `||` or `;`, in order. `expand` is applied to each word."""
    if not line:
        return []
    # The blank is for lit's lexer, which looks one character past an operator.
    rest, later = ShParser(f"{line} ").parse(), []
    while isinstance(rest, Seq):
        if rest.op == "&":
            raise ValueError("lit runs nothing in the background")
        later.append(rest.rhs)
        rest = rest.lhs
    found = (rest, *reversed(later))
    return [[_command(parsed, expand) for parsed in each.commands] for each in found]


def _command(parsed: Any, expand: Callable[[str], str]) -> Command:
    command = Command([expand(str(word)) for word in parsed.args])
    for (operator, *descriptor), word in parsed.redirects:
        if isinstance(word, tuple):
            raise ValueError(f"no file follows '{operator}'")
        place = expand(str(word))
        writes = operator in (">", ">>", "&>") or (operator == ">&" and not place.isdigit())
        if operator == "<" and descriptor in ([], [0]):
            command.stdin = place
        elif writes and descriptor in ([], [1]):
            command.stdout, command.appends = place, operator == ">>"
    return command
