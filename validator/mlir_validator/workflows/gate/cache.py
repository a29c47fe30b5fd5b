"""Verdicts kept between runs: a file each, named by a hash of all that the verdict depends on.

A file appears whole or not at all, and carries a checksum, so runs may share a cache or be killed.
"""

import hashlib
import json
import os
import time
from collections.abc import Iterable, Iterator
from contextlib import suppress
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from mlir_encodings.errors import InvalidInput
from mlir_validator.syntax.plugins import GROUP
from mlir_validator.system.files import write_atomically

FORMAT = 1
_DAY = 24 * 60 * 60
_KEPT_DAYS = 30
_DECIDING = ("z3-solver", "islpy", "numpy", "ml_dtypes", "xdsl")


def default_folder() -> Path:
    if chosen := os.environ.get("MLIR_VALIDATOR_CACHE"):
        return Path(chosen)
    return Path(
        os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache"), "mlir-validator"
    )


def key_of(*facts: object) -> str:
    return hashlib.sha256(ascii(facts).encode()).hexdigest()


def hash_files(files: Iterable[Path]) -> str:
    """It depends on contents alone, so copies of the files have the same hash."""
    digests = []
    for file in files:
        with suppress(OSError):  # Whatever needs the file will say so.
            digests.append(hashlib.sha256(file.read_bytes()).hexdigest())
    return key_of(sorted(digests))


def validator_fingerprint() -> str:
    """Changes with any line of the validator or a plug-in, and with the libraries that decide."""
    from importlib.metadata import entry_points, version

    plugins = (entry.module.partition(".")[0] for entry in entry_points(group=GROUP))
    packages = {"mlir_validator", "mlir_encodings", *plugins}
    files = (file for package in packages for file in _files_of(package))
    return key_of(hash_files(files), *map(version, _DECIDING))


def _files_of(package: str) -> Iterator[Path]:
    """Found without importing it. A broken plug-in is reported where it is needed."""
    if spec := find_spec(package):
        yield from [Path(spec.origin)] if spec.origin else []
        for folder in spec.submodule_search_locations or ():
            files = filter(Path.is_file, Path(folder).rglob("*"))
            yield from (file for file in files if "__pycache__" not in file.parts)


class Cache:
    """With no folder, it keeps nothing."""

    def __init__(self, folder: Path | None) -> None:
        self._folder = folder and folder / f"format-{FORMAT}"
        self.trouble: str | None = None
        """Why it cannot be written. That slows later runs, and harms no result."""

    def get(self, key: str) -> Any:
        """None if there is no such entry, or it is damaged."""
        if self._folder is None:
            return None
        path = self._folder / key[:2] / key
        try:
            checksum, _, content = path.read_text("ascii").partition("\n")
        except (OSError, ValueError):
            return None
        if checksum != key_of(key, content):
            return None
        with suppress(OSError):
            os.utime(path)
        return json.loads(content)

    def put(self, key: str, value: object) -> None:
        if self._folder is None:
            return
        content = json.dumps(value)
        try:
            write_atomically(self._folder / key[:2] / key, f"{key_of(key, content)}\n{content}")
        except InvalidInput as error:
            self.trouble = str(error)

    def prune(self) -> None:
        """Removes the entries that no run has used for a month."""
        oldest = time.time() - _KEPT_DAYS * _DAY
        for path in self._folder.glob("??/" + "[0-9a-f]" * 64) if self._folder else ():
            with suppress(OSError):
                if path.stat().st_mtime < oldest:
                    path.unlink()
