"""From a proof of loop nests that failed to a witness: its sizes, its element, its values."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import field, replace

import islpy as isl

from mlir_encodings.ir import ScalarType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach
from mlir_encodings.machine.inputs import Cell, Contents, Inputs, Position
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_validator.checking.nests.matching import Goal, Key, Matching, Unmatched, differ
from mlir_validator.checking.nests.points import Point, first_point, points_near
from mlir_validator.checking.nests.programs import Nests
from mlir_validator.checking.nests.proof import output_goals
from mlir_validator.checking.nests.replaying import Focus, NestReplay
from mlir_validator.checking.nests.sets import within_limits
from mlir_validator.checking.nests.witness_sizes import Sizes, at_sizes, inputs_with, small_sizes
from mlir_validator.checking.obligations.arguments import argument_shape
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.replay.drawing import try_drawn
from mlir_validator.checking.replay.whole import Refuted, Witness
from mlir_validator.checking.solving.budget import Budget, TooMuchWork
from mlir_validator.checking.solving.sampling import fitted
from mlir_validator.checking.solving.shrinking import shrink
from mlir_validator.checking.solving.solver import Solver

_DRAWS = range(1, 100), (-7, -3, -2, -1, 1, 2, 3, 5), (0, 1, 2)
_ROOMY = 4
"""At smaller sizes, different indices often coincide."""
_MOST_FAILURES, _MOST_CELLS, _SWEEP_INSTANCES = 12, 400, 200_000
_SHRINKING_WORK, _MOST_TRIES, _WHOLE_WORK = 20_000, 100, 4_000


@dataclass
class _Strict(Matching):
    """It lists the instances that get two partners, which they never do in a mere reordering.

    Those are exact, where a hull that took them in would fail everywhere.
    """

    failures: list[Unmatched] = field(default_factory=list)
    first_pairs: dict[Key, isl.Map] = field(default_factory=dict)

    def _fail(self, goal: Goal) -> None:
        first = goal.pairs & self.first_pairs.get((goal.source, goal.target), goal.pairs)
        self.failures.append(
            differ(goal if self.sets.is_empty(first) else replace(goal, pairs=first))
        )
        if len(self.failures) == _MOST_FAILURES:
            raise self.failures[0]

    def _widens(self, key: Key, pairs: isl.Map) -> bool:
        for other in self.hulls if all(x.is_stored and x.element.free for x in key) else ():
            if (other[0] != key[0] and other[1] != key[1]) or not all(x.is_stored for x in other):
                continue
            known = self.pairs_of(other)
            new = pairs.subtract(known) if other == key else pairs
            clashes = [new.intersect_domain(known.domain())] if other[0] == key[0] else []
            clashes += [new.intersect_range(known.range())] if other[1] == key[1] else []
            for clash in (each for each in clashes if not self.sets.is_empty(each)):
                self._fail(Goal(*key, clash))
                return False
        self.first_pairs.setdefault(key, pairs)
        return super()._widens(key, pairs)


class _Drawn(Inputs):
    """Each element is drawn when it is first read."""

    def __init__(self, fixed: Inputs, values: Sequence[int]) -> None:
        super().__init__(fixed.sizes, dict(fixed.contents), True)
        self._fixed, self._values, self._random = set(fixed.contents), values, random.Random(0)

    def cell(self, name: str, type: ScalarType, position: Position) -> Cell:
        if name not in self._fixed and not name.startswith(UNSPECIFIED):
            entries = self.contents.setdefault(name, Contents(1)).entries
            entries.setdefault(position, fitted(type, self._random.choice(self._values)))
        return super().cell(name, type, position)


@dataclass
class _Place:
    """Sizes at which the proof failed, and the cells that the failing instances write there."""

    sizes: Sizes
    cells: dict[Point, None] = field(default_factory=dict)


class Refuter:
    """Its `search` raises `Refuted` if it finds a counterexample."""

    def __init__(self, problem: Problem, nests: Nests, failure: Unmatched, solver: Solver) -> None:
        self._problem, self._sets, self._solver = problem, nests.sets, solver
        strict = _Strict(*nests.flows, nests.sets, solver)
        with suppress(OutOfReach), within_limits():
            strict.prove(output_goals(nests) if failure.goal else [])
        self._places: list[_Place] = []
        with suppress(OutOfReach), within_limits():
            for least in (0, _ROOMY):
                self._add_places([*strict.failures, failure], least)
            self._add_places(failure.others, 0)

    def _add_places(self, failures: Sequence[Unmatched], least: int) -> None:
        found = [(small_sizes(self._sets, each.points, least), each.goal) for each in failures]
        for sizes, goal in sorted(found, key=lambda x: sum(map(abs, (x[0] or {}).values()))):
            if sizes is not None:
                if (place := next((x for x in self._places if x.sizes == sizes), None)) is None:
                    self._places.append(place := _Place(sizes))
                place.cells.update(dict.fromkeys(self._cells_of(goal, sizes) if goal else ()))

    def _cells_of(self, goal: Goal, sizes: Sizes) -> Iterator[Point]:
        for value, points in (goal.source, goal.pairs.domain()), (goal.target, goal.pairs.range()):
            store = value.store
            cell = store.cell[len(store.buffer.iteration) :] if store else value.variables
            cells = points.apply(self._sets.function(value.variables, value.guard, cell))
            yield first_point(at_sizes(self._sets, cells, sizes))

    def search(self, work: int) -> None:
        """`work` counts statement instances. A later search goes on where that was too little."""
        budget = Budget(self._solver.deadline, work)
        while self._places:
            try:
                with within_limits():
                    self._search_at(self._places[0], budget)
            except TooMuchWork:
                if budget.spent > budget.limit:
                    return
            del self._places[0]

    def _search_at(self, place: _Place, budget: Budget) -> None:
        fixed = inputs_with(self._problem, place.sizes)
        try:
            run = NestReplay(self._problem, fixed, budget)
            _confirm(run, Witness(fixed, focus=("", ())))
            for foci in self._foci(run, [*place.cells]) if place.cells else ():
                self._search_values(run, fixed, foci)
        except TooMuchWork:
            raise
        except OutOfReach:
            pass
        else:
            if place.cells:
                return
        try_drawn(self._problem, fixed, _DRAWS[0], Budget(budget.deadline, _WHOLE_WORK))

    def _foci(self, run: NestReplay, cells: Sequence[Point]) -> Iterator[list[Focus]]:
        """First the suspects themselves, and then what is written near them, or first."""
        for cell in sorted(cells, key=sum):
            yield [(name, cell) for name in run.outputs]
        for name, (output, values) in run.outputs.items():
            for flow, value in zip(run.nests.flows, values, strict=True):
                whole = [(value, flow.instances(value).identity())]
                for origin, back in flow.origins(value) or whole:
                    if run.instances > _SWEEP_INSTANCES:
                        return
                    if back.is_empty() or (output.is_memory and not origin.store):
                        continue
                    first = first_point(back.domain())
                    for centre in [first, *(x for x in cells[:2] if len(x) == len(first))]:
                        points = points_near(back.domain(), centre, _MOST_CELLS)
                        yield [(name, run.index_of(name, point)) for point in points]

    def _search_values(self, run: NestReplay, fixed: Inputs, foci: Sequence[Focus]) -> None:
        for values in _DRAWS:
            run.start(drawn := _Drawn(fixed, values))
            if (focus := next(filter(run.wrong_element, foci), None)) is not None:
                _confirm(run, Witness(self._simplified(run, drawn, focus), focus=focus))
            run.budget.spend(run.instances // 2)

    def _simplified(self, run: NestReplay, drawn: Inputs, focus: Focus) -> Inputs:
        def fails(inputs: Inputs) -> bool:
            run.start(inputs)
            return run.wrong_element(focus) is not None

        inputs = Inputs(drawn.sizes, dict(drawn.contents), True)
        for each in (p for p in self._problem.parameters if p.name in inputs.contents):
            last = tuple(n.low - 1 for n in argument_shape(inputs, each.name, each.source_type))
            inputs.contents[each.name] = _only(inputs.contents[each.name], (0,) * len(last), last)
        tries = min(_MOST_TRIES, _SHRINKING_WORK // run.instances)
        if tries and sum(len(each.entries) for each in inputs.contents.values()) > tries:
            low, high = (tuple(at + side for at in focus[1]) for side in (-1, 1))
            near = {name: _only(each, low, high) for name, each in inputs.contents.items()}
            inputs = sparse if fails(sparse := replace(inputs, contents=near)) else inputs
        return shrink(inputs, fails, tries) if tries else inputs


def _only(contents: Contents, low: Point, high: Point) -> Contents:
    """With just the entries in a box."""
    return Contents(
        contents.fill,
        {
            index: cell
            for index, cell in contents.entries.items()
            if all(a <= at <= b for a, at, b in zip(low, index, high, strict=False))
        },
    )


def _confirm(run: NestReplay, witness: Witness) -> None:
    if (replayed := run.replayed(witness)) is not None:
        raise Refuted(replayed)
