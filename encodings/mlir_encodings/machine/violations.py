"""The conditions under which a run has UB or leaves the model, and what ends a run early."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from enum import Enum, auto

from mlir_encodings.errors import LocatedError
from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import TRUE, Term

Detail = Term | Sequence[Term] | object
"""Fills a `{}` of a reason. Terms are printed as their values in a replay."""


class ViolationKind(Enum):
    UB = auto()
    ASSUMED = auto()
    """An assumption about the source fails. The reason is the assumption."""
    APPROXIMATED = auto()
    """The run is no longer modelled faithfully."""
    OPEN = auto()
    """The target may behave in other ways than the one that the run goes on with."""


@dataclass(frozen=True, eq=False)
class Violation:
    """Something goes wrong at `op` if `condition` holds for some value of `variables`."""

    kind: ViolationKind
    condition: Term
    op: Op
    reason: str
    details: tuple[Detail, ...] = ()
    variables: tuple[Term, ...] = ()
    scope: Term = TRUE
    """The part of `condition` that says when the op runs at all."""

    def map(self, change: Callable[[Term], Term]) -> Violation:
        def detail(part: Detail) -> Detail:
            if isinstance(part, tuple | list):
                return tuple(map(detail, part))
            return change(part) if isinstance(part, Term) else part

        return replace(
            self,
            condition=change(self.condition),
            details=tuple(map(detail, self.details)),
            variables=tuple(map(change, self.variables)),
            scope=change(self.scope),
        )


class CertainUB(Exception):
    """Every run reaches the last violation, so there is nothing more to encode."""


class Halted(Exception):
    """A call has certainly not returned, so there is nothing more to encode."""


class OutOfReach(LocatedError):
    """This engine cannot follow the program. Another may."""


class RepeatedEffect(OutOfReach):
    """A loop that is run only once has effects in it, which takes a `Timeline`."""
