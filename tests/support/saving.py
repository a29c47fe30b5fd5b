"""Each kind of file that users bring, and the ways in which their tools save it."""

import codecs
import json
import re
import shutil
import subprocess
from pathlib import Path

from mlir_encodings.errors import InvalidInput
from mlir_validator.system.processes import find_mlir_opt
from mlir_validator.workflows.gate.baseline import read_baseline
from mlir_validator.workflows.gate.corpus import load_corpus
from support.command_line import FLAGGED, PLAIN, cli

SAME, REFUSED, DIFFERENT = "same", "refused", "different"
_STORED = Path(__file__).resolve().parents[1] / "validator"
_WITNESS = _STORED / "pipelines/stored/witness-1.json"
_CORPUS = _STORED / "workflows/gate/format-1/corpus"


def _printed(flag):
    return lambda text: subprocess.check_output([find_mlir_opt(), flag], input=text.encode())


FOR_ANY_FILE = {
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "a BOM": lambda text: text.encode("utf-8-sig"),
    "tabs": lambda text: re.sub(r"(?m)^ +| (?=[=:] )(?!.*\\n)", "\t", text).encode(),
    "no last line break": lambda text: text.rstrip().encode(),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16, big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
}
FOR_MLIR = {
    "`// -----` chunks": lambda text: f"// A heading\n// -----\n{text}// -----\n".encode(),
    "locations": _printed("--mlir-print-debuginfo"),
    "generic form": _printed("--mlir-print-op-generic"),
    "bytecode": _printed("--emit-bytecode"),
}
"""All but the first need an mlir-opt."""


def _verdict(*words):
    outcome = cli(*words, "--json")
    if outcome.code == 2:
        raise InvalidInput(outcome.out)
    return outcome.code, outcome.json["verdict"]


def _target(path):
    source = path.with_name("the source.mlir")
    source.write_text(PLAIN)
    return _verdict("pair", source, path)


def _entries(path):
    return [(entry.id, entry.expect) for entry in load_corpus([path])]


KINDS = {
    "MLIR": ("the target.mlir", lambda: FLAGGED, _target),
    "lit test": (
        "a test.mlir",
        lambda: f"// RUN: mlir-opt %s \\\n// RUN:   --cse | FileCheck %s\n{PLAIN}",
        lambda path: _verdict("lit", path, "--tool", "builtin", "--jobs", 1),
    ),
    "manifest": ("corpus.toml", (_CORPUS / "corpus.toml").read_text, _entries),
    "baseline": ("baseline.toml", (_CORPUS / "baseline.toml").read_text, read_baseline),
    "witness": (
        "a witness.json",
        lambda: json.dumps(json.loads(_WITNESS.read_text()), indent=2),
        lambda path: _verdict("replay", path),
    ),
}
"""A name, what makes the text, and what reads the file."""


def outcomes(kind, forms, folder):
    """How each form fares against the plain file. The path has spaces and an accent."""
    name, make, read = KINDS[kind]
    path = shutil.copytree(_CORPUS, folder / "my files (é)") / name
    path.write_text(make())
    expected, found = read(path), {}
    for form, save in forms.items():
        path.write_bytes(save(make()))
        try:
            found[form] = SAME if read(path) == expected else DIFFERENT
        except InvalidInput:
            found[form] = REFUSED
    return found
