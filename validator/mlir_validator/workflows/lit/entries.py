"""A suite's chunks as a gate's entries, under ids that outlast edits elsewhere in their files."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from mlir_validator.syntax.dialects.stubs import written_functions
from mlir_validator.syntax.source import without_comments
from mlir_validator.workflows.gate.corpus import folder_of
from mlir_validator.workflows.gate.entries import DEFAULT_TOOL, Entry
from mlir_validator.workflows.lit.configuration import Configurations
from mlir_validator.workflows.lit.suite import Chunk


def root_of(paths: Sequence[str]) -> Path:
    """The suite's folder, or with no lit.cfg the one that holds all `paths`."""
    common = os.path.commonpath([os.path.abspath(folder_of(Path(path))) for path in paths])
    return Configurations().of(common).root or Path(common)


def scope_of(paths: Sequence[str], root: Path) -> Iterator[str]:
    """How the ids of the tests under `paths` begin, even of those that are gone."""
    for path in paths:
        name = os.path.relpath(path, root)
        yield from [""] if name == "." else (name + mark for mark in "/:@")


def entries_of(chunks: Sequence[Chunk], root: Path) -> Iterator[Entry]:
    seen = Counter[str]()
    for chunk in chunks:
        place = chunk.place
        passes = " | ".join(map(" ".join, place.stages))
        passes = passes.replace(f"{root}/", "") if root != root.parent else passes
        name = f"{os.path.relpath(place.test, root)}{_label(chunk)}@{passes}"
        seen[name] += 1
        name += f"#{seen[name]}" * (seen[name] > 1)
        yield Entry(
            id=name,
            kernel=name,
            transform_name=passes,
            source=Path(chunk.text.name),
            text=chunk.text,
            tool=DEFAULT_TOOL,
        )


def _label(chunk: Chunk) -> str:
    if chunk.is_whole:
        return ""
    functions = written_functions(without_comments(chunk.text.content.lstrip())[0])
    return next((":" + function.name.strip('"') for function in functions), "")
