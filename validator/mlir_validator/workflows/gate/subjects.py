"""What `compare` runs both compilers on: corpora, or plain files."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from mlir_encodings.errors import InvalidInput, Location
from mlir_validator.compilers import Transform
from mlir_validator.compilers.external import INTERPRETER, PRELOAD
from mlir_validator.syntax import load_text
from mlir_validator.workflows.gate.corpus import CASE, MANIFEST, load_corpus
from mlir_validator.workflows.gate.documents import load_json
from mlir_validator.workflows.gate.entries import DEFAULT_TOOL, Entry
from mlir_validator.workflows.gate.toolbox import XDSL

_SCHEDULE = "schedule.mlir"
_RUNS_SCHEDULE = (f"--{PRELOAD}", f"--{INTERPRETER}")


def subjects(paths: Sequence[Path], transform: Transform) -> list[Entry]:
    """With a schedule or arguments in `transform`, a folder is just its `.mlir` files."""
    corpora = [path for path in paths if transform == Transform() and _is_corpus(path)]
    entries = [_recompiled(entry) for entry in load_corpus(corpora)]
    files = dict.fromkeys(file for path in paths if path not in corpora for file in _files(path))
    schedule = transform.schedule and Path(transform.schedule.name).resolve()
    return entries + [
        Entry(
            id=str(file),
            kernel=str(file),
            transform_name=" ".join(transform.arguments) or "schedule",
            source=file,
            tool=DEFAULT_TOOL,
            transform=transform,
        )
        for file in files
        if file.resolve() != schedule
    ]


def _is_corpus(path: Path) -> bool:
    if path.is_dir():
        return (path / MANIFEST).exists() or any(path.rglob(CASE))
    return path.suffix == ".toml"


def _files(path: Path) -> list[Path]:
    files = sorted(filter(Path.is_file, path.rglob("*.mlir"))) if path.is_dir() else [path]
    if not files:
        raise InvalidInput("this folder holds no corpus and no .mlir file", Location(str(path)))
    return files


def _recompiled(entry: Entry) -> Entry:
    """A case that says how its target was made becomes that transform of its source."""
    folder = entry.source.parent
    if entry.target != folder / "tgt.mlir" or not (folder / CASE).is_file():
        return entry
    arguments = load_json(folder / CASE).strings("args")
    schedule = load_text(folder / _SCHEDULE) if (folder / _SCHEDULE).is_file() else None
    if schedule:
        arguments = tuple(word for word in arguments if not word.startswith(_RUNS_SCHEDULE))
    if not arguments and not schedule:
        return entry
    tool = XDSL if arguments[:1] == ("-p",) else DEFAULT_TOOL
    return replace(entry, target=None, tool=tool, transform=Transform(arguments, schedule))
