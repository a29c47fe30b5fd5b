"""Counterexamples as reals: inputs on which the bounds of an element's two values are apart."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np

from mlir_encodings.ir import F64, FloatType, IntegerType
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Contents, Inputs, Position
from mlir_encodings.terms import TRUE, all_of, integer
from mlir_encodings.terms.arrays import Array, rounded
from mlir_encodings.terms.core import name_of
from mlir_encodings.values import Scalar
from mlir_encodings.values.typing_rules import scalar_type
from mlir_encodings.values.windows import same_index, within
from mlir_validator.checking.obligations.arguments import argument_shape, dynamic_sizes
from mlir_validator.checking.obligations.listing import Output, obligations, outputs_in
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.reals.bounds import Unsure
from mlir_validator.checking.reals.evaluating import Reals
from mlir_validator.checking.reals.running import run_as_reals
from mlir_validator.checking.replay.callers import hidden_state
from mlir_validator.checking.replay.judging import Ran, WrongElement, failure_of
from mlir_validator.checking.replay.whole import Refuted, Replayed, Witness
from mlir_validator.checking.solving.budget import Budget, TimedOut
from mlir_validator.checking.solving.solver import Solver
from mlir_validator.checking.symbolic.definitions import Unfolding
from mlir_validator.checking.symbolic.facts import Facts

Arguments = dict[str, Array]
_SIZES = (3, 70, 300)
_RANDOM_PLACES = 2
_MOST_QUARTERS = 20
_MOST_ZEROED = 8
_ELEMENTS_TO_DRAW = 48
_MOST_ELEMENTS = 1 << 26
_SEARCH_WORK, _SHRINKING_WORK, _REPLAY_WORK = 600_000, 25_000, 2_000_000
_FEW_KEPT = (2, 16, 128)
_SHARE_FOR_SHRINKING = 0.3


class _RealReplay:
    """Both programs at fixed sizes and integer arguments, where neither has UB on any data."""

    def __init__(self, problem: Problem, fixed: Inputs, solver: Solver) -> None:
        self._problem, self._fixed, self._deadline = problem, fixed, solver.deadline
        source, target = run_as_reals(problem, fixed, solver)
        named = [*source.machine.definitions, *target.machine.definitions]
        self._definitions, unfold = {each.array: each for each in named}, Unfolding(named)
        flaws = [each.condition for each in (*source.violations, *target.violations)]
        is_plain = not (source.effects or target.effects or hidden_state(problem))
        if not is_plain or not all(solver.holds(~unfold(x), "no UB as reals") for x in flaws):
            raise Unsure("a program may have UB or effects")
        found = outputs_in(obligations(problem, source, target))
        self.outputs = [x for x in found if isinstance(x.source.element_type, FloatType)]
        self.shapes = {
            each.name: tuple(n.low for n in argument_shape(fixed, each.name, each.source_type))
            for each in problem.parameters
            if each.name not in fixed.contents
        }
        if sum(map(math.prod, self.shapes.values())) > _MOST_ELEMENTS:
            raise Unsure("the arguments are too large")
        self.were_read: Arguments = {}

    def failure(
        self, output: Output, at: Position, arguments: Arguments, budget: Budget
    ) -> WrongElement | None:
        index = tuple(map(integer, at))
        is_seen = output.happens & within(index, output.source.shape) & output.compared(index)
        if (is_seen & same_index(output.source.shape, output.target.shape)) is not TRUE:
            return None
        reals = Reals(self._definitions, arguments, budget)
        self.were_read = reals.were_read
        with suppress(Unsure), np.errstate(all="ignore"):
            (ours, is_free), (theirs, is_poison) = (
                reals(side.at(index).element) for side in (output.source, output.target)
            )
            if not (is_free or is_poison or np.isnan(ours.centre)) and ours.is_apart(theirs):
                source, target = (Scalar.constant(F64, x.centre.item()) for x in (ours, theirs))
                return WrongElement(output, index, source, (source.value,), target)
        return None

    def replayed(self, wrong: WrongElement, inputs: Inputs) -> Replayed:
        focus = wrong.output.name, tuple(part.low for part in wrong.index)
        failure = failure_of([wrong], Ran.AS_REALS)
        return Replayed(self._problem, Witness(inputs, focus=focus), failure)

    def inputs(self, arguments: Arguments) -> Inputs:
        contents = dict(self._fixed.contents)
        for name, values in arguments.items():
            kinds, counts = np.unique(values, return_counts=True)
            fill = kinds[counts.argmax()].item() if values.size else 0
            places = map(tuple, np.argwhere(values != fill).tolist())
            contents[name] = Contents(fill, {at: values[at].item() for at in places})
        return Inputs(self._fixed.sizes, contents, concrete=True)


def _integer_arguments(problem: Problem) -> list[str]:
    return [each.name for each in problem.parameters if isinstance(each.source_type, IntegerType)]


def _fixed_inputs(problem: Problem, facts: Facts) -> Iterator[Inputs]:
    """Sizes on either side of a likely tile's, as far as the source allows them."""
    sizes, integers = dynamic_sizes(problem), _integer_arguments(problem)
    for size in _SIZES if sizes or integers else _SIZES[:1]:
        wishes = (
            all_of(x.eq(size) for x in sizes),
            all_of((x > 1) & (x <= 16 * size) for x in sizes),
        )
        answers = (
            facts.solver.check(facts.example_of(x), "sizes for reals", model=True) for x in wishes
        )
        if model := next((each.model for each in answers if each.model), None):
            found = {name_of(x): model.variables.get(name_of(x), size) for x in sizes}
            yield Inputs(found, {name: Contents(size) for name in integers})


def _places(output: Output, draw: random.Random) -> list[Position]:
    shape = [size.low for size in output.source.shape]
    if not all(shape):
        return []
    drawn = (tuple(map(draw.randrange, shape)) for _ in range(_RANDOM_PLACES))
    return list(dict.fromkeys([(0,) * len(shape), tuple(n - 1 for n in shape), *drawn]))


def _drawn(problem: Problem, shapes: dict[str, Position], seed: int) -> Arguments:
    """Quarters, of which large ones are rare, so that a row's maximum may lie anywhere in it."""
    generator, found = np.random.default_rng(seed), {}
    for each in (x for x in problem.parameters if x.name in shapes):
        type, shape = scalar_type(each.source_type), shapes[each.name]
        noise = np.asarray(generator.random(shape, np.float32))
        is_even = (noise * 2**24).astype(np.int32) % 2 == 0
        if isinstance(type, FloatType):
            sizes = np.minimum(np.floor(1 - np.log2(1 - noise)), _MOST_QUARTERS) / 4
            values = rounded(type, np.where(is_even & (seed > 0), -sizes, sizes))
            found[each.name] = values.astype(np.float32)
        else:
            found[each.name] = np.where(is_even, 0, -1 if type.width == 1 else 1)
    return found


def _draws(problem: Problem, shapes: dict[str, Position]) -> Iterator[Arguments]:
    """Positive numbers suit a variance. Zeros find a division that only the target has."""
    yield (positive := _drawn(problem, shapes, 0))
    count = max(_ELEMENTS_TO_DRAW // max(sum(map(math.prod, shapes.values())), 1), 1)
    yield from (_drawn(problem, shapes, 1 + seed) for seed in range(count))
    for name in islice(positive, _MOST_ZEROED):
        yield positive | {name: np.zeros_like(positive[name])}


def _simplified(
    replay: _RealReplay, wrong: WrongElement, arguments: Arguments, budget: Budget
) -> Replayed:
    """With as many elements as it can set to one value, in ever smaller groups."""
    at, were_read = tuple(part.low for part in wrong.index), replay.were_read
    fills = {name: 0 if values.dtype.kind == "i" else 1 for name, values in arguments.items()}
    plain = {
        name: np.where(were_read[name], values, fills[name]) for name, values in arguments.items()
    }
    arguments = {name: plain[name].astype(values.dtype) for name, values in arguments.items()}

    def unusual(name: str) -> Array:
        return np.flatnonzero(arguments[name] != fills[name])

    def try_without(places: dict[str, Array]) -> bool:
        nonlocal arguments, wrong
        tried = arguments | {name: arguments[name].copy() for name in places}
        for name, each in places.items():
            tried[name].flat[each] = fills[name]
        if found := replay.failure(wrong.output, at, tried, budget):
            arguments, wrong = tried, found
        return found is not None

    with suppress(OutOfReach, TimedOut):
        largest = {
            x: unusual(x)[np.argsort(-abs(arguments[x].flat[unusual(x)]), kind="stable")]
            for x in arguments
        }
        any(
            try_without({name: each[count:] for name, each in largest.items()})
            for count in _FEW_KEPT
        )
        pending = [(name, unusual(name)) for name in arguments]
        while pending:
            name, places = pending.pop()
            if len(places) and not try_without({name: places}) and len(places) > 1:
                pending[:0] = [(name, half) for half in np.array_split(places, 2)]
    return replay.replayed(wrong, replay.inputs(arguments))


def search_as_reals(problem: Problem, facts: Facts) -> None:
    """Raise `Refuted` if some drawn input shows a difference."""
    solver, draw = facts.solver, random.Random(0)
    budget = Budget(solver.deadline, _SEARCH_WORK)
    for fixed in _fixed_inputs(problem, facts):
        with suppress(OutOfReach):
            replay = _RealReplay(problem, fixed, solver)
            for arguments in _draws(problem, replay.shapes):
                for output, at in ((x, at) for x in replay.outputs for at in _places(x, draw)):
                    if wrong := replay.failure(output, at, arguments, budget):
                        shrinking = Budget(
                            solver.deadline.share(_SHARE_FOR_SHRINKING), _SHRINKING_WORK
                        )
                        raise Refuted(_simplified(replay, wrong, arguments, shrinking))


def replay_as_reals(problem: Problem, witness: Witness, solver: Solver) -> Replayed | None:
    """The failure at the element that a saved witness names."""
    inputs, integers = witness.inputs, _integer_arguments(problem)
    if witness.focus is None or witness.has_poison:
        return None
    sizes = {
        name_of(size): inputs.sizes.get(name_of(size), size.low) for size in dynamic_sizes(problem)
    }
    fixed = Inputs(sizes, {name: inputs.contents.get(name, Contents()) for name in integers})
    replay, arguments = _RealReplay(problem, fixed, solver), {}
    for each in (x for x in problem.parameters if x.name in replay.shapes):
        contents, shape = inputs.contents.get(each.name, Contents()), replay.shapes[each.name]
        is_float = isinstance(scalar_type(each.source_type), FloatType)
        values = arguments[each.name] = np.full(shape, contents.fill, float if is_float else int)
        for at, cell in contents.entries.items():
            if all(0 <= part < size for part, size in zip(at, shape, strict=True)):
                values[at] = cell
        if not np.isfinite(values).all():
            return None
    name, at = witness.focus
    for output in (x for x in replay.outputs if x.name == name and x.source.rank == len(at)):
        if wrong := replay.failure(output, at, arguments, Budget(solver.deadline, _REPLAY_WORK)):
            return replay.replayed(wrong, inputs)
    return None
