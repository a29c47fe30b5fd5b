"""The abstract machine that encodings run on. Each engine supplies its own loops."""

from mlir_encodings.machine.interpreter import Machine
from mlir_encodings.machine.paths import (
    CertainUB,
    Halted,
    Hazard,
    HazardKind,
    Order,
    OutOfReach,
    Range,
    Rules,
)

__all__ = [
    "CertainUB",
    "Halted",
    "Hazard",
    "HazardKind",
    "Machine",
    "Order",
    "OutOfReach",
    "Range",
    "Rules",
]
