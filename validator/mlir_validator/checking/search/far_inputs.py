"""Running both programs far outside what a bounded check covers: long runs, and odd layouts."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, product

from mlir_encodings.dialects.shared.pointers import ALLOCATION, POINTER
from mlir_encodings.machine.inputs import VSCALE, Contents, Inputs
from mlir_encodings.terms import Term
from mlir_encodings.values.windows import Index
from mlir_validator.checking.bounded.sizes import SizeSpace, constants_in, extents_at
from mlir_validator.checking.obligations.arguments import dynamic_sizes, integer_arguments
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.replay.drawing import try_drawn
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.solving.solver import Solver

_WIDTHS = (4, 8, 16)
_SHORT = 1 << 9
_LONGEST = 1 << 18
_SHORT_WORK, _LONG_WORK, _RUN_WORK = 150_000, 900_000, 20_000
_MOST_CONSTANTS, _MOST_EXTREMES, _EXTREME_WORK = 12, 12, 1_000
_FAR_APART = 1 << 16
_VARIED, _DISTINCT = (1, 2, 3, 5, 7), range(1, 100)


def _lengths(problem: Problem) -> list[int]:
    """Just past the powers of two at which a narrow counter wraps, and around each constant."""
    constants = constants_in([*problem.target.ops, *problem.source.ops])[:_MOST_CONSTANTS]
    near = {n + step for n in constants for step in (-1, 0, 1, 2) if n <= _LONGEST}
    return sorted(n for n in {*(2**width + 3 for width in _WIDTHS), *near} if n > 8)


def _inputs(
    problem: Problem, facts: Sequence[Term], solver: Solver
) -> Iterator[tuple[int, Inputs, Sequence[int]]]:
    """Each with its length, and the values for all that it leaves open."""
    scalars = integer_arguments(problem)
    space = SizeSpace([*dynamic_sizes(problem), *scalars], facts, solver)
    sizes = SizeSpace(dynamic_sizes(problem), facts, solver)
    small = sizes.inputs(case) if (case := sizes.around(2)) is not None else Inputs()
    for length in _lengths(problem):
        values = _VARIED if length < _SHORT else (1,)
        for position, knob in enumerate(space.knobs):
            if knob.allows(length) and (case := space.with_knob(position, length)) is not None:
                yield length, space.inputs(case), values
        # A count may have to be as large as a size, or may be an element of an array.
        if scalars and sizes.knobs and (case := space.around(length)) is not None:
            yield length, space.inputs(case), values
        yield length, small, (length,)
    yield from ((0, inputs, _VARIED) for inputs in _extremes(space))


def _extremes(space: SizeSpace) -> Iterator[Inputs]:
    for position, knob in enumerate(space.knobs):
        type = knob.type
        for value in (type.maximum, type.minimum, type.minimum + 1, -1) if type else ():
            if (case := space.with_knob(position, value)) is not None:
                yield space.inputs(case)


def search_extremes(problem: Problem, facts: Sequence[Term], solver: Solver) -> None:
    """Where a huge count wraps, one at the end of its type may too, in a run that is short."""
    space = SizeSpace([*dynamic_sizes(problem), *integer_arguments(problem)], facts, solver)
    for inputs in islice(_extremes(space), _MOST_EXTREMES):
        try_drawn(problem, inputs, (1,), Budget(solver.deadline, _EXTREME_WORK))


def search_long_runs(problem: Problem, facts: Sequence[Term], solver: Solver) -> None:
    """Raises `Refuted` if the target fails on one."""
    short, long = _SHORT_WORK, _LONG_WORK
    for length, inputs, values in sorted(_inputs(problem, facts, solver), key=lambda each: each[0]):
        budget = Budget(solver.deadline, min(_RUN_WORK, short) if length < _SHORT else long)
        if budget.limit > 0 and inputs.sizes.get(VSCALE, 1) < _SHORT:
            try_drawn(problem, inputs, values, budget)
            spent = min(budget.spent, budget.limit)
            short, long = (short - spent, long) if length < _SHORT else (short, long - spent)


def search_layouts(
    problem: Problem, layouts: Mapping[str, Index], facts: Sequence[Term], solver: Solver
) -> None:
    """As above, with `layouts` (shapes by name) column-major, spread out, or in one allocation."""
    space = SizeSpace(dynamic_sizes(problem), facts, solver)
    sizes = space.inputs(case).sizes if (case := space.around(2)) is not None else {}
    budget = Budget(solver.deadline, _SHORT_WORK)
    for (name, shape), kind in product(layouts.items(), ("column-major", "spread", "shifted")):
        extents = extents_at(shape, sizes)
        strides = {
            f"{name}.stride{axis}": math.prod(extents[:axis])
            if kind == "column-major"
            else 2 * math.prod(extents[axis + 1 :])
            for axis in range(len(shape) * (kind != "shifted"))
        }
        try_drawn(problem, Inputs(sizes | (strides or {f"{name}.offset": 1})), _DISTINCT, budget)
    if any(op.name == POINTER for op in (*problem.source.ops, *problem.target.ops)):
        offsets = {f"{name}.offset": _FAR_APART * at for at, name in enumerate(layouts)}
        shared = {f"{ALLOCATION} {name}": Contents(1) for name in layouts}
        try_drawn(problem, Inputs(sizes | offsets, shared), _VARIED, budget)
