"""Which files a command may write: never one that it reads, nor one of another kind."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location
from mlir_encodings.lazy_dataclasses import dataclass


@dataclass(frozen=True)
class Kind:
    """A file is of this kind if it has one of the `suffixes`, or else starts like one."""

    name: str
    suffixes: tuple[str, ...]
    start: bytes


HTML = Kind("HTML", (".html", ".htm"), rb"(?i)<!doctype html")
XML = Kind("XML", (".xml",), rb"<\?xml")
SARIF = Kind("SARIF", (".sarif",), rb'\{\s*"(\$schema|version|runs)"')
WITNESS = Kind("a witness", (), rb'\{\s*"kind"')
_MODULE_SYMBOL_OR_ALIAS = rb'"?(\w+\.)?module|"\w+\.\w+"\(|\w+\.\w+ +(\w+ +)?@|[#!][\w.]+ ='
MLIR = Kind("MLIR", (".mlir",), rb"(//.*\s+)*(%b)" % _MODULE_SYMBOL_OR_ALIAS)
_START_BYTES = 4096


def check_destinations(
    outputs: Iterable[tuple[str | Path | None, Kind]], inputs: Iterable[str | Path | None]
) -> None:
    """Call it before any work. An input counts even if it is yet to be made, as a baseline is."""
    wanted = [(Path(path), kind) for path, kind in outputs if path and not _is_stream(path)]
    if not wanted:
        return
    taken = {_identity(path): "this is an input" for path in inputs if path}
    for path, kind in wanted:
        why = taken.get(_identity(path))
        if why is None and _holds_other_than(path, kind):
            why = f"this file holds something other than {kind.name}"
        if why:
            raise InvalidInput(f"{why}: it won't be written", Location(str(path)))
        taken[_identity(path)] = "this is named for two outputs"


def _is_stream(path: str | Path) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _identity(path: str | Path) -> object:
    with suppress(OSError, ValueError):
        resolved = os.path.realpath(path)
        if not os.path.exists(resolved):
            return resolved
        status = os.stat(resolved)
        return status.st_dev, status.st_ino
    return str(path)


def _holds_other_than(path: Path, kind: Kind) -> bool:
    try:
        with open(os.path.realpath(path), "rb") as file:
            start = file.read(_START_BYTES).strip()
    except (OSError, ValueError):
        return False
    is_named_so = Path(os.path.realpath(path)).suffix.lower() in kind.suffixes
    return bool(start) and not is_named_so and not re.match(kind.start, start)
