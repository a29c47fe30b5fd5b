"""Code outside the dialects asks for an op's traits, so that a new op is added in one place."""

import ast
import re
from pathlib import Path

from mlir_encodings.registry import encoded_ops

PROJECT = Path(__file__).parents[1]
GENERATORS = ("compilers/embedded/", "workflows/hunt/", "triage/reproducer/", "lit/top_level.py")


def strings_in(path):
    nodes = list(ast.walk(ast.parse(path.read_text())))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [
        node for node in nodes if isinstance(node, ast.Constant) and node not in docstrings
    ]
    return [node.value for node in constants if isinstance(node.value, str)]


def ops_named_in(path):
    words = {word for text in strings_in(path) for word in re.findall(r"\w+(?:\.\w+)+", text)}
    return words.intersection(encoded_ops())


def test_only_dialects_and_generators_name_an_op():
    sources = [*PROJECT.glob("encodings/**/*.py"), *PROJECT.glob("validator/**/*.py")]
    paths = [path.relative_to(PROJECT).as_posix() for path in sources]
    naming = {path: ops for path in paths if (ops := ops_named_in(PROJECT / path))}
    assert "arith.addi" in naming["encodings/mlir_encodings/dialects/arith/integers.py"]
    allowed = ("/dialects/", *GENERATORS)
    assert {path: ops for path, ops in naming.items() if not any(a in path for a in allowed)} == {}
