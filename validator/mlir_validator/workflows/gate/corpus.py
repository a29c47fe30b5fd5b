"""Finding the entries of a corpus: a manifest, or folders that each hold a `case.json`."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.workflows.gate.documents import load_json
from mlir_validator.workflows.gate.entries import Entry
from mlir_validator.workflows.gate.manifests import checked_name, fixed_entry, manifest_entries

MANIFEST = "corpus.toml"
CASE = "case.json"


def load_corpus(paths: Sequence[str | Path]) -> list[Entry]:
    """The entries under `paths`, sorted by id. Each path is a folder or a manifest.

    A folder's entries are those of its `corpus.toml`, and every folder below it that has a
    `case.json`. Anything amiss is `InvalidInput`.
    """
    entries = [
        replace(entry, id=prefix + entry.id, kernel=prefix + entry.kernel)
        for path, prefix in prefixes_of(paths).items()
        for entry in _entries_of(path)
    ]
    return sorted(entries, key=lambda entry: entry.id)


def prefixes_of(paths: Sequence[str | Path]) -> dict[Path, str]:
    """What each corpus's ids start with: nothing if it is alone, or else its folder's name."""
    distinct = list({os.path.realpath(path): Path(path) for path in paths}.values())
    if len(distinct) == 1:
        return {distinct[0]: ""}
    names = [folder_of(path).resolve().name for path in distinct]
    return {
        path: f"{name if names.count(name) == 1 else path.as_posix()}/"
        for path, name in zip(distinct, names, strict=True)
    }


def folder_of(path: Path) -> Path:
    return path if os.path.isdir(path) else path.parent


def _entries_of(path: Path) -> list[Entry]:
    where = Location(str(path))
    if not os.path.exists(path):
        raise InvalidInput("no such folder or manifest", where)
    if not path.is_dir() and path.suffix != ".toml":
        raise InvalidInput(f"a corpus is a folder, or its {MANIFEST}", where)
    folder = folder_of(path)
    manifest = path / MANIFEST if path.is_dir() else path
    entries = manifest_entries(manifest) if os.path.lexists(manifest) else []
    taken = {entry.id for entry in entries}
    for case in sorted(folder.rglob(CASE)) if manifest.name == MANIFEST else ():
        entries.append(_case(folder, case))
        if entries[-1].id in taken:
            raise InvalidInput(f"{manifest} has an entry of the same name", Location(str(case)))
    if not entries:
        raise InvalidInput(f"no entries here: a corpus has a {MANIFEST}, or {CASE} files", where)
    return entries


def _case(root: Path, path: Path) -> Entry:
    """Keys other than `expect`, `options` and `why` are its author's notes."""
    table, folder = load_json(path), path.parent
    name = root.resolve().name if folder == root else folder.relative_to(root).as_posix()
    source, target = folder / "src.mlir", folder / "tgt.mlir"
    for file in (source, target):
        if not file.is_file():
            raise table.error(f"there is no {file.name} beside this file")
    return fixed_entry(table, checked_name(name, folder), source, target)
