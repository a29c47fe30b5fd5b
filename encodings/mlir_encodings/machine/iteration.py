"""How an encoding describes a loop or a reduction to the machine."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from enum import Enum, auto

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import ONE, Term
from mlir_encodings.values import Data, Scalar
from mlir_encodings.values.windows import (
    Index,
)


class Order(Enum):
    SEQUENTIAL = auto()
    ANY = auto()
    """The iterations run one at a time, in an order that the op does not fix."""
    PARALLEL = auto()
    """Iterations that race are UB."""


@dataclass(frozen=True)
class Range:
    """`start, start + step, ...` below `stop`, in exact integers. The step must be positive."""

    start: Term
    stop: Term
    step: Term = ONE


LoopBody = Callable[[Index, Sequence[Data]], Sequence[Data]]
Step = Callable[[Index, Sequence[Scalar]], Sequence[Scalar]]
Mask = Callable[[Index], Term]
LoopTest = Callable[[Sequence[Data]], tuple[Term, Sequence[Data]]]
LoopStep = Callable[[Sequence[Data]], Sequence[Data]]
Branch = Callable[[], Sequence[Data]]
