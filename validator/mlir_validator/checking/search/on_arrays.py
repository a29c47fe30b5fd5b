"""Searching by running large programs on whole arrays. NumPy is imported only if that is needed.

Each array is one value with a few exceptions. That keeps a witness short, and the bounds on a
source's sums tight, since few of their terms are large.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from mlir_encodings.ir import FloatType, ScalarType, ShapedType
from mlir_encodings.ir.types import least_shape
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_encodings.terms import Term
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.elements import is_unspecified
from mlir_encodings.values.typing_rules import scalar_type
from mlir_validator.checking.bounded.sizes import SizeSpace
from mlir_validator.checking.obligations.arguments import dynamic_sizes
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.replay.whole import Refuted, Replayed, Witness
from mlir_validator.checking.solving.budget import Budget, TooMuchWork
from mlir_validator.checking.solving.sampling import completed, fitted
from mlir_validator.checking.solving.solver import Solver

if TYPE_CHECKING:
    from mlir_validator.checking.arrays.replaying import ArrayReplay

_LARGE = 1 << 10
"""With fewer elements in each value, unrolling finds more, and tells it better."""
_RUN_WORK = 4_000_000
_SEARCH_WORK = 8_000_000
_SHRINKING_WORK = 60_000
_DYNAMIC_SIZES = (3, 37)
_FEWEST_EXCEPTIONS, _MOST_EXCEPTIONS = 64, 1 << 13
_SCALARS = (2, 3)
_GARBAGE = 7


@dataclass(frozen=True)
class _Draw:
    """A way to fill arrays."""

    fill: float
    """For floats. An integer's is rounded up."""
    floats: Sequence[float] = ()
    integers: Sequence[int] = ()
    per_row: int = 2
    """How many exceptions there are for each row, or each column if those are more."""

    def contents(self, type: ScalarType, shape: Sequence[int], seed: random.Random) -> Contents:
        is_float, size = isinstance(type, FloatType), math.prod(shape)
        values = [fitted(type, x) for x in (self.floats if is_float else self.integers)]
        found = Contents(fitted(type, self.fill if is_float else math.ceil(self.fill)))
        rows = max(size // shape[-1], shape[-1]) if shape else 1
        count = min(max(self.per_row * rows, _FEWEST_EXCEPTIONS), _MOST_EXCEPTIONS, size)
        strides = [(math.prod(shape[axis + 1 :]), n) for axis, n in enumerate(shape)]
        for at in seed.sample(range(size), count) if values else ():
            found.entries[tuple(at // step % n for step, n in strides)] = seed.choice(values)
        return found


_SIGNED, _POSITIVE = (-1.5, -1, -0.75, -0.25, 0.5, 0.75, 1, 1.25), (0.25, 0.5, 0.75, 1, 1.5)
_DRAWS = (
    _Draw(2**-10, [x / 2 for x in _SIGNED], range(-9, 10)),
    _Draw(2**-10, [x / 2 for x in _POSITIVE], range(4)),
    _Draw(1),
    _Draw(0, _SIGNED, range(-128, 128)),
    _Draw(0, (1, 2, 3), range(-40, 41), per_row=8),
    _Draw(0, [x / 16 for x in _SIGNED], range(-2000, 2001), per_row=8),
)


def is_large(problem: Problem) -> bool:
    blocks = (b for op in problem.source.ops for region in op.regions for b in region)
    values = [x for op in problem.source.ops for x in op.results]
    types = {x.type for x in (*values, *(x for block in blocks for x in block.arguments))}
    shapes = (least_shape(type) for type in types if isinstance(type, ShapedType))
    return any(math.prod(size or 1 for size in shape) >= _LARGE for shape in shapes)


def _prepared(problem: Problem, fixed: Inputs, solver: Solver) -> ArrayReplay:
    from mlir_validator.checking.arrays.replaying import ArrayReplay

    return ArrayReplay(problem, fixed, solver)


def replay_on_arrays(problem: Problem, witness: Witness, solver: Solver) -> Replayed | None:
    budget = Budget(solver.deadline, _RUN_WORK)
    failure = _prepared(problem, witness.inputs, solver).failure(witness.inputs, budget)
    return Replayed(problem, witness, failure) if failure else None


def _fixed_parts(problem: Problem, facts: Sequence[Term], solver: Solver) -> Iterator[Inputs]:
    """Sizes and scalar arguments."""
    space = SizeSpace(dynamic_sizes(problem), facts, solver)
    scalars = [x for x in problem.parameters if not isinstance(x.source_type, ShapedType)]
    for size in _DYNAMIC_SIZES if space.knobs else _DYNAMIC_SIZES[:1]:
        if (case := space.around(size)) is not None:
            fixed = completed(space.inputs(case))
            for at, each in enumerate(scalars):
                value = fitted(scalar_type(each.source_type), _SCALARS[at % len(_SCALARS)])
                fixed.contents[each.name] = Contents(value)
            yield fixed


def _drawn(fixed: Inputs, replay: ArrayReplay, draw: _Draw) -> Inputs:
    inputs, seed = completed(fixed), random.Random(0)
    for array, shape in replay.inputs.shapes.items():
        if array in replay.garbage and draw is not _DRAWS[0]:
            inputs.contents[name_of(array)] = Contents(fitted(array.data[1], _GARBAGE))
        elif shape is not None and not is_unspecified(array):
            inputs.contents[name_of(array)] = draw.contents(array.data[1], shape, seed)
    return inputs


def search_on_arrays(problem: Problem, facts: Sequence[Term], solver: Solver) -> Iterator[None]:
    """Yields after each run that shows nothing, and raises `Refuted` after one that does."""
    left = _SEARCH_WORK
    with suppress(OutOfReach):
        for fixed in _fixed_parts(problem, facts, solver):
            replay = _prepared(problem, fixed, solver)
            for draw in _DRAWS:
                inputs = _drawn(fixed, replay, draw)
                budget = Budget(solver.deadline, min(left, _RUN_WORK))
                if failure := replay.failure(inputs, budget):
                    found = Replayed(problem, Witness(inputs, on_arrays=True), failure)
                    raise Refuted(_simplified(found, replay, budget))
                left -= budget.spent
                yield


def _simplified(found: Replayed, replay: ArrayReplay, first_run: Budget) -> Replayed:
    """With fewer exceptions, as far as a little more work shows them to be needless."""
    budget = Budget(first_run.deadline, _SHRINKING_WORK)

    def is_still_wrong(name: str, contents: Contents) -> bool:
        nonlocal found
        if budget.spent + first_run.spent > budget.limit:
            raise TooMuchWork
        inputs = replace(
            found.witness.inputs, contents=found.witness.inputs.contents | {name: contents}
        )
        if (failure := replay.failure(inputs, budget)) and failure.kind == found.failure.kind:
            found = Replayed(found.problem, Witness(inputs, on_arrays=True), failure)
        return found.failure is failure

    with suppress(TooMuchWork):
        for name, old in found.witness.inputs.contents.items():
            entries = [*old.entries.items()]
            while entries:
                half = len(entries) // 2
                for fewer in ([], entries[:half], entries[half:]) if half else ([],):
                    if is_still_wrong(name, Contents(old.fill, dict(fewer))):
                        entries = fewer
                        break
                else:
                    break
    return found
