"""The substitutions that a suite's lit.cfg files spell out. The files are parsed, never run."""

import ast
import warnings
from collections.abc import Iterator
from pathlib import Path

_ROOTS = ("lit.cfg", "lit.cfg.py")
_LOCAL = ("lit.local.cfg", "lit.local.cfg.py")


def substitutions_for(folder: Path) -> dict[str, str]:
    """Those of each folder up to the suite's root. The nearest to the test wins."""
    found: dict[str, str] = {}
    for each in (folder, *folder.parents):
        for name in (*_LOCAL, *_ROOTS):
            found = dict(_substitutions_in(each / name)) | found
        if any((each / name).is_file() for name in _ROOTS):
            break
    return found


def _substitutions_in(path: Path) -> Iterator[tuple[str, str]]:
    try:
        with warnings.catch_warnings(action="ignore"):
            statements = ast.parse(path.read_bytes()).body if path.is_file() else []
    except (OSError, SyntaxError, ValueError, RecursionError, MemoryError):
        return
    # One under an `if` may not apply, so only those at the top level count.
    for statement in statements:
        match statement:
            case ast.Expr(
                ast.Call(ast.Attribute(ast.Attribute(attr="substitutions"), method), [*_, added])
            ):
                listed = method == "extend" and isinstance(added, ast.List | ast.Tuple)
                for pair in getattr(added, "elts", []) if listed else [added]:
                    yield from _spelled_out(pair)


def _spelled_out(pair: ast.expr) -> Iterator[tuple[str, str]]:
    match pair:
        case ast.Tuple(
            [
                ast.Constant(str(name))
                | ast.Call(ast.Attribute(attr="escape"), [ast.Constant(str(name))]),
                ast.Constant(str(text)),
            ]
        ) if name:
            yield name, text
