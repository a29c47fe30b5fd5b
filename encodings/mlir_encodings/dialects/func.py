"""Functions and calls."""

from collections.abc import Sequence

from mlir_encodings.ir import Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import terminators
from mlir_encodings.values import Data

terminators("func.return")


def run_function(m: Machine, function: Op, arguments: Sequence[Data]) -> list[Data]:
    with m.calling(function):
        return m.run_block(function.body(), arguments)
