"""The abstract machine that encodings run on. Each engine supplies its own loops."""

from mlir_encodings.machine.interpreter import Machine
from mlir_encodings.machine.iteration import Order, Range
from mlir_encodings.machine.semantics import Semantics
from mlir_encodings.machine.violations import (
    CertainUB,
    Halted,
    OutOfReach,
    Violation,
    ViolationKind,
)

__all__ = [
    "CertainUB",
    "Halted",
    "Machine",
    "Order",
    "OutOfReach",
    "Range",
    "Semantics",
    "Violation",
    "ViolationKind",
]
