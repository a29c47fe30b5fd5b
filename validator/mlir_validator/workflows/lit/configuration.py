"""The substitutions that a suite's lit.cfg files spell out. The files are parsed, never run."""

import ast
import warnings
from collections.abc import Iterator
from pathlib import Path

from mlir_validator.workflows.lit.substitutions import Substitutions, pattern_of

_ROOTS = ("lit.cfg", "lit.cfg.py")
_LOCAL = ("lit.local.cfg", "lit.local.cfg.py")


def substitutions_for(folder: Path) -> Substitutions:
    """What the suite's root, and each folder from there down to this one, make of the list."""
    patterns, rounds = list[tuple[str, str]](), None
    # One under an `if` may not apply, so only the statements at the top level count.
    for statement in (each for path in _files_for(folder) for each in _statements(path)):
        match statement:
            case ast.Assign([ast.Attribute(attr="recursiveExpansionLimit")], ast.Constant(int(n))):
                rounds = n
            case ast.Expr(ast.Call(ast.Attribute(ast.Attribute(attr="substitutions"), how), given)):
                match how, given:
                    case "append", [pair]:
                        patterns += _spelled_out(pair)
                    case "extend", [ast.List(pairs) | ast.Tuple(pairs)]:
                        patterns += (each for pair in pairs for each in _spelled_out(pair))
                    case "insert", [ast.Constant(int(at)), pair]:
                        patterns[at:at] = _spelled_out(pair)
    return Substitutions(tuple(patterns), rounds)


def _files_for(folder: Path) -> list[Path]:
    is_top = folder == folder.parent or any((folder / name).is_file() for name in _ROOTS)
    above = [] if is_top else _files_for(folder.parent)
    return above + [folder / name for name in (*_ROOTS, *_LOCAL)]


def _statements(path: Path) -> list[ast.stmt]:
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(path.read_bytes()).body if path.is_file() else []
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _spelled_out(pair: ast.expr) -> Iterator[tuple[str, str]]:
    match pair:
        case ast.Tuple([written, ast.Constant(str(text))]):
            match written:
                case ast.Constant(str(pattern)) if pattern:
                    yield pattern, text
                case ast.Call(ast.Attribute(attr="escape"), [ast.Constant(str(name))]) if name:
                    yield pattern_of(name), text
