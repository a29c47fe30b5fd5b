"""The starter corpus and workflow, and writing them where nothing is yet."""

import json
import os
import tempfile
from pathlib import Path

from mlir_encodings.errors import InvalidInput
from mlir_validator.system.endings import unwinding_on_termination
from mlir_validator.system.files import write_atomically

WORKFLOW = Path(".github", "workflows", "mlir-validate.yml")
_HERE = Path(__file__).parent


def write_corpus(folder: Path) -> bool:
    """Whole or not at all: a file added to somebody's corpus would add entries to it."""
    if os.path.lexists(folder) and (folder.is_symlink() or not _is_empty_folder(folder)):
        return False
    folder.parent.mkdir(parents=True, exist_ok=True)
    with (
        unwinding_on_termination(),
        tempfile.TemporaryDirectory(prefix=".", dir=folder.parent) as scratch,
    ):
        staged, original = Path(scratch, "corpus"), _HERE / "corpus"
        for file in filter(Path.is_file, original.rglob("*")):
            write_atomically(staged / file.relative_to(original), file.read_bytes())
        os.rename(staged, folder)
    return True


def _is_empty_folder(path: Path) -> bool:
    return path.is_dir() and not any(path.iterdir())


def workflow_text(source: str, corpus: str) -> str:
    text = (_HERE / "workflow.yml").read_text("utf-8")
    for name, value in (("CORPUS", corpus), ("VALIDATOR", source)):
        if "${{" in value or not value.isprintable():
            raise InvalidInput(f"a workflow cannot hold {value!r} as plain text")
        quoted = json.dumps(value, ensure_ascii=False)
        text = text.replace(f'\n  {name}: ""\n', f"\n  {name}: {quoted}\n")
    return text


def write_workflow(path: Path, text: str) -> bool:
    if os.path.lexists(path):
        return False
    write_atomically(path, text)
    return True
