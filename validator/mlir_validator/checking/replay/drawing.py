"""Searching by running: inputs whose elements are drawn when a run first reads them."""

import random
from collections.abc import Sequence
from dataclasses import replace

from mlir_encodings.dialects.shared.pointers import ALLOCATION
from mlir_encodings.ir import ScalarType
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_encodings.terms import Term
from mlir_encodings.terms.choices import CHOICE
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_encodings.values import Scalar
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.replay.whole import Refuted, Replayed, Witness, replay
from mlir_validator.checking.solving.budget import Budget, Deadline
from mlir_validator.checking.solving.sampling import completed, fitted
from mlir_validator.checking.solving.shrinking import SHRINKING_SHARE, shrink

_LEFT_AT_ZERO = (CHOICE, ALLOCATION, UNSPECIFIED)
_SHRINKING_WORK = 60_000
_FEWEST_TRIES, _MOST_TRIES = 8, 200


class _Drawn(Inputs):
    def __init__(self, fixed: Inputs, values: Sequence[int], seed: int) -> None:
        fixed = completed(fixed)
        super().__init__(fixed.sizes, fixed.contents, True, fixed.aliases)
        self._fixed, self._values, self._random = set(fixed.contents), values, random.Random(seed)

    def element(self, name: str, type: ScalarType, index: Sequence[Term]) -> Scalar:
        if name not in self._fixed and not name.startswith(_LEFT_AT_ZERO):
            if len(self._values) == 1:
                self.contents.setdefault(name, Contents(fitted(type, self._values[0])))
            elif all(part.is_literal for part in index):
                entries = self.contents.setdefault(name, Contents()).entries
                value = fitted(type, self._random.choice(self._values))
                entries.setdefault(tuple(part.low for part in index), value)
        return super().element(name, type, index)

    def plain(self) -> Inputs:
        return Inputs(self.sizes, self.contents, True, self.aliases)


def try_drawn(
    problem: Problem, fixed: Inputs, values: Sequence[int], budget: Budget, seed: int = 0
) -> None:
    """Raise `Refuted` if the target fails where all that `fixed` leaves open is among `values`."""
    drawn, spent = _Drawn(fixed, values, seed), budget.spent
    try:
        found = replay(problem, Witness(drawn), budget)
    except OutOfReach:
        return
    if found is not None:
        found = replace(found, witness=replace(found.witness, inputs=drawn.plain()))
        raise Refuted(_simplified(found, budget.deadline, budget.spent - spent))


def _simplified(found: Replayed, deadline: Deadline, cost: int) -> Replayed:
    best, budget = found, Budget(deadline.share(SHRINKING_SHARE), _SHRINKING_WORK)

    def fails(inputs: Inputs) -> bool:
        nonlocal best
        try:
            again = replay(found.problem, replace(found.witness, inputs=inputs), budget)
        except OutOfReach:
            return False
        if again is not None and again.failure.kind == found.failure.kind:
            best = again
        return best is again

    tries = _SHRINKING_WORK // max(cost, 1)
    if tries >= _FEWEST_TRIES:
        shrink(found.witness.inputs, fails, min(_MOST_TRIES, tries))
    return best
