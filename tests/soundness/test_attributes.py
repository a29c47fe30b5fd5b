"""An attribute that an encoding does not list passes as discardable, so none may be left out."""

import re
import subprocess
from pathlib import Path

import pytest

from mlir_encodings.registry import encoding_of
from support.needs import need_tool

DEFINITIONS = [
    "Affine/IR/AffineOps", "Arith/IR/ArithOps", "Bufferization/IR/BufferizationOps",
    "ControlFlow/IR/ControlFlowOps", "Func/IR/FuncOps", "Index/IR/IndexOps", "Linalg/IR/LinalgOps",
    "Linalg/IR/LinalgRelayoutOps", "Linalg/IR/LinalgStructuredOps", "Math/IR/MathOps",
    "MemRef/IR/MemRefOps", "SCF/IR/SCFOps", "Tensor/IR/TensorOps", "UB/IR/UBOps",
    "Vector/IR/VectorOps",
]  # fmt: skip
OP = re.compile(
    r'getAttributeNames\(\) \{(.*?)\n  \}.*?getOperationName\(\) \{[^"]*"([^"]+)"', re.DOTALL
)


@pytest.mark.parametrize("file", DEFINITIONS)
def test_each_encoding_lists_every_attribute_that_mlir_declares(file):
    tool = need_tool("mlir-tblgen-22")
    include = Path(tool).resolve().parents[1] / "include"
    command = [tool, "--gen-op-decls", "-I", include, include / f"mlir/Dialect/{file}.td"]
    declared = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    unlisted = {
        name: set(re.findall(r'StringRef\("(\w+)"\)', names)) - encoding.attributes
        for names, name in OP.findall(declared)
        if (encoding := encoding_of(name))
    }
    assert unlisted
    assert not {name: missing for name, missing in unlisted.items() if missing}
