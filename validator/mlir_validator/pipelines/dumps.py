"""Reads what `--mlir-print-ir-after-all` and its kin wrote: a log, or a tree of files."""

from __future__ import annotations

import os
import re
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_validator.syntax.dialects.builtin import MODULE
from mlir_validator.syntax.indentation import REFERENCE, Key, Symbol, symbols
from mlir_validator.syntax.texts import Text, as_plain_lines
from mlir_validator.system.files import encoding_of

NO_DUMP = "(passes without a dump)"
_LOG_BYTES = 1 << 30
_HEADER = re.compile(
    r"(?:// -----// |// \*\*\* |\*\*\* )IR Dump (Before|After) (.*?) (?://----- //|\*\*\*) *\n"
)
_SCOPE = re.compile(rf" \('([\w.]+)' operation(?:: {REFERENCE.pattern})?\)$")
_PASS = re.compile(r"(.*?)( Failed)?(?: \(([\w.-]*)\)|: ([\w.-]+)(\{.*\})?)?( Failed)?")
_ALIASES = r"(?:[#!][\w$.-]+ = .*\n)*+"
_OP = r'[\w"].*\{\n(?:(?:[ ^].*|\}.*\{)?\n)*+\}.*\n|"?\w+\.[\w.]+"?[ (].*(?<!\{)\n'
_RESOURCES = r"\n*+\{-#\n(?:(?: .*)?\n)*+#-\}\n"
_PROGRAM = re.compile(rf"{_ALIASES}(?:{_OP}){_ALIASES}(?:{_RESOURCES})?")
_OUTPUT = re.compile(
    rf'^(?<!operation: \n)(?<!operation:\n)(?={_ALIASES}(?:module |"{MODULE}")){_PROGRAM.pattern}',
    re.MULTILINE,
)
_ERROR = re.compile(r"^(?:\S.*)?\berror: .*", re.MULTILINE)
_CRASH = re.compile(
    r"^(?:LLVM ERROR|PLEASE submit a bug|Please report issues|Stack dump"
    r"|(?:.*: line \d+: +\d+ )?(?:Killed|Terminated|Aborted|Segmentation fault)\b).*",
    re.MULTILINE,
)
_UNFINISHED = re.compile(
    rf'^(?<!operation: \n)(?<!operation:\n)(?:// -----// |// \*\*\* |module |"{MODULE}")'
    r"(?!.*\n *\^\n)",  # A diagnostic quotes its line above a caret.
    re.MULTILINE,
)
_CUT_SHORT = "is cut short, or has other text inside it"
_TREE_FILE = re.compile(r"((?:\d+_)+).*\.mlir")
_NO_NAME = "no-symbol-name"


@dataclass(frozen=True, kw_only=True)
class Dump:
    name: str
    spelling: str
    place: Location
    is_before: bool = False
    text: str = ""
    trouble: str | None = None
    """Why its text is of no use."""
    scope: Key | None = None
    """The op that the pass ran on, if `text` is the whole module all the same."""
    folders: tuple[str, ...] | None = None
    """In a tree, one for each op from the outermost to the one that the pass ran on."""
    is_outermost: bool | None = None
    """MLIR leaves one more blank line after the outermost op."""

    def fits(self, symbol: Symbol) -> bool:
        """Whether its folders, if it has any, are those of `symbol`."""
        path = (*symbol.parents, symbol.key)
        return self.folders is None or self.folders == tuple(map(_folder_of, path))


def _folder_of(key: Key) -> str:
    return f"{key.op.replace('.', '_')}_{re.sub(r'[/]', '_', key.name) or _NO_NAME}"


def load_dumps(path: str | os.PathLike[str]) -> list[Dump]:
    """In the order of their making. `-` is standard input."""
    if path != "-" and os.path.isdir(path):
        return _of_tree(Path(path))
    return dumps_in(_load(os.fspath(path)))


def dumps_in(log: Text) -> list[Dump]:
    """The compiler's own output, if the log ends with it, counts as a dump before no pass."""
    content = log.content.removesuffix("\n") + "\n"
    headers = list(_HEADER.finditer(content))
    if not headers:
        problem = "there is no dump here: give the standard error of --mlir-print-ir-after-all"
        raise InvalidInput(problem, Location(log.name))
    dumps, line, counted, rest = [], 1, 0, ""
    ends = [*(header.start() for header in headers[1:]), len(content)]
    for header, end in zip(headers, ends, strict=True):
        line, counted = line + content.count("\n", counted, header.start()), header.start()
        program = _PROGRAM.match(content, header.end(), end)
        rest = content[program.end() : end] if program else ""
        dump = _announced(header, Location(log.name, line), content)
        if program is None:
            trouble = f"this dump {_CUT_SHORT}"
            dumps.append(replace(dump, trouble=dump.trouble or trouble))
        else:
            is_outermost = rest.startswith("\n\n") if rest else None
            dumps.append(replace(dump, text=program[0], is_outermost=is_outermost))
    return [*dumps, *([] if any(each.trouble for each in dumps) else _ending(rest, dumps[-1]))]


def _announced(header: re.Match[str], place: Location, log: str) -> Dump:
    scope = _SCOPE.search(header[2])
    parts = _PASS.fullmatch(header[2][: scope.start()] if scope else header[2])
    assert parts
    name, trouble = parts[3] or parts[4] or parts[1], None
    if parts[2] or parts[6]:
        error = _ERROR.search(log)
        trouble = f"the pass failed: {error[0]}" if error else "the pass failed"
    return Dump(
        name=name,
        spelling=" ".join(f"{name}{parts[5] or ''}".split()),
        place=place,
        is_before=header[1] == "Before",
        trouble=trouble,
        scope=Key(scope[1], (scope[2] or "").strip('"')) if scope else None,
    )


def _ending(rest: str, last: Dump) -> Iterator[Dump]:
    nameless = Dump(name="", spelling="", place=last.place, is_before=True, is_outermost=True)
    if not _CRASH.search(rest) and (outputs := _OUTPUT.findall(rest)):
        yield replace(nameless, text=outputs[-1])
    elif failure := _CRASH.search(rest) or _ERROR.search(rest):
        yield replace(nameless, trouble=f"the compiler failed after this dump: {failure[0]}")
    elif _UNFINISHED.search(rest):
        yield replace(nameless, trouble=f"what follows this dump {_CUT_SHORT}")


def _load(name: str) -> Text:
    where = Location("<stdin>" if name == "-" else name)
    try:
        if name == "-":
            data = sys.stdin.buffer.read(_LOG_BYTES + 1)
        else:
            with open(name, "rb") as file:
                data = file.read(_LOG_BYTES + 1)
    except FileNotFoundError:
        raise InvalidInput("no such file or folder", where) from None
    except (OSError, ValueError) as error:
        raise InvalidInput(f"the file cannot be read: {error}", where) from None
    if len(data) > _LOG_BYTES:
        raise InvalidInput(f"the log is larger than {_LOG_BYTES >> 20} MiB", where)
    return Text(where.file, as_plain_lines(data.decode(encoding_of(data), errors="replace")))


def _of_tree(root: Path) -> list[Dump]:
    """A file's name starts with how many dumps each op around it had, and then its own count."""
    found: dict[tuple[tuple[int, ...], Path], Dump] = {}
    for path in sorted(filter(Path.is_file, root.rglob("*.mlir"))):
        if not (name := _TREE_FILE.fullmatch(path.name)):
            continue
        counts = tuple(map(int, name[1].split("_")[:-1]))
        if (counts, path.parent) in found:
            raise _mixed(path)
        folders = path.absolute().parent.parts[-len(counts) :]
        found[counts, path.parent] = replace(dumps_in(_load(str(path)))[0], folders=folders)
    if not found:
        problem = "this folder has no dump: give the one named by --mlir-print-ir-tree-dir"
        raise InvalidInput(problem, Location(str(root)))
    if len({folder.absolute().parts[: 1 - len(counts) or None] for counts, folder in found}) > 1:
        raise _mixed(root)
    return [found[key] for key in sorted(found, key=lambda key: _turn(key[0], found[key]))]


def _turn(counts: tuple[int, ...], dump: Dump) -> tuple[int, ...]:
    """With module scope there is one thread, which takes the ops of a module in their order."""
    inside = list(symbols(dump.text)) if dump.scope else []
    path = [
        next((at for at, each in enumerate(inside) if outer.fits(each)), 0)
        for depth in range(len(counts))
        for outer in [replace(dump, folders=(dump.folders or ())[: depth + 1])]
    ]
    return tuple(number for pair in zip(path, counts, strict=True) for number in pair)


def _mixed(path: Path) -> InvalidInput:
    problem = "the tree holds the dumps of several runs: empty it, and run the compiler again"
    return InvalidInput(problem, Location(str(path)))
