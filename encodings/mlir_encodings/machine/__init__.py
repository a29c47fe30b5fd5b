"""The abstract machine that encodings run on. Each engine supplies its own loops."""

from mlir_encodings.machine.interpreter import Machine
from mlir_encodings.machine.paths import (
    CertainUB,
    Halted,
    Order,
    OutOfReach,
    Range,
    Semantics,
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
