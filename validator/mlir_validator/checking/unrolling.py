"""The machine that runs every iteration. Sizes must be literals; values may stay symbolic."""

import itertools
import math
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from mlir_encodings.ir import Op, ScalarType
from mlir_encodings.ir.types import holds_floats
from mlir_encodings.machine import Halted, Machine, Order, OutOfReach, Range, Semantics
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.iteration import LoopBody, Mask, Step
from mlir_encodings.machine.memory import Access
from mlir_encodings.terms import FALSE, TRUE, ZERO, Term, any_of, elements, integer, ite
from mlir_encodings.terms.folds import independent_groups
from mlir_encodings.values import Data, Scalar, Tensor, choose
from mlir_encodings.values.windows import Index, Window, same_index
from mlir_validator.checking.freedom.races import MAY_RACE, conflicts, race_story
from mlir_validator.checking.freedom.visits import Visits
from mlir_validator.checking.solving.budget import Budget

MOST_UNDECIDED_TRIPS = 4
"""How far the source follows a loop whose trip count depends on data."""
RUNS_ON = "a loop whose trip count depends on the data runs on"
_FEW_TRIPS = 16
_LONG_LOOP = 128


class NeedsValues(OutOfReach):
    """Unrolling can go on once these sizes and scalar inputs are given values."""

    def __init__(self, symbols: frozenset[Term]) -> None:
        super().__init__("a size is not known")
        self.symbols = symbols


def _can_be_fixed(symbol: Term) -> bool:
    if symbol.kind == "array":
        return symbol.data[2] == 0 and not holds_floats(symbol.data[1])
    return symbol.kind == "variable" and "!" not in symbol.data[0]


class UnrollingMachine(Machine):
    """Runs every iteration of each loop, and computes every element of each tensor."""

    unrolls = True

    def __init__(
        self, inputs: Inputs, semantics: Semantics, is_source: bool, module: Op, budget: Budget
    ) -> None:
        super().__init__(inputs, semantics, is_source, module)
        self.budget = budget
        self.iterations: list[tuple[Op, Index]] = []
        """The enclosing loops, and where each one is."""
        self.order_sensitive: dict[Op, Term] = {}
        """Ops that may visit in any order but were run in one, and when that could matter."""
        self.ub_follows_order = False
        """Whether a reduction's UB depends on its accumulator, and so perhaps on the order."""

    def spend(self, work: int = 1) -> None:
        self.budget.spend(work)

    def literal(self, term: Term) -> int:
        if term.kind == "int":
            return term.low
        if term.free and all(map(_can_be_fixed, term.free)):
            raise NeedsValues(term.free)
        raise OutOfReach("a size depends on the data", self.op.location)

    def box(self, shape: Sequence[Term]) -> Iterable[Index]:
        sizes = [max(self.literal(size), 0) for size in shape]
        self.spend(math.prod(sizes))
        if 0 in sizes:
            return ()
        return itertools.product(*([integer(part) for part in range(size)] for size in sizes))

    def tabulate_many(
        self,
        shape: Sequence[Term],
        types: Sequence[ScalarType],
        compute: Callable[[Index], Sequence[Scalar]],
    ) -> list[Tensor]:
        with self.without_effects():
            rows = {point: compute(point) for point in self.box(shape)}
        return [
            Tensor.listing(shape, type, {point: row[position] for point, row in rows.items()})
            for position, type in enumerate(types)
        ]

    def overwrite(
        self, destination: Tensor, window: Window, source: Tensor, mask: Mask | None = None
    ) -> Tensor:
        cells: dict[Index, Scalar] = {}
        for point in self.box(window.shape):
            kept = TRUE if mask is None else mask(point)
            if kept is FALSE:
                continue
            index, value = window.forward(point), source.at(point)
            if any(part.kind != "int" for part in index):
                destination = destination.patched(cells) if cells else destination
                destination, cells = _with_element(destination, index, kept, value), {}
            elif kept is TRUE:
                cells[index] = value
            else:
                cells[index] = choose(kept, value, cells.get(index) or destination.at(index))
        return destination.patched(cells) if cells else destination

    def scatter(
        self, destination: Tensor, window: Window, source: Tensor, mask: Mask | None = None
    ) -> Tensor:
        writes = [
            (window.forward(point), kept, source.at(point))
            for point in self.box(window.shape)
            if (kept := TRUE if mask is None else mask(point)) is not FALSE
        ]
        if all(kept is TRUE and all(p.kind == "int" for p in index) for index, kept, _ in writes):
            arriving: dict[Index, list[Scalar]] = {}
            for index, _, value in writes:
                arriving.setdefault(index, []).append(value)
            cells = {index: self._any_of(values) for index, values in arriving.items()}
            return destination.patched(cells) if cells else destination
        op = self.op

        def at(index: Index) -> Scalar:
            self.spend(len(writes))
            old, state = destination.at(index).element, elements.state(source.element_type)
            hits = [(kept & same_index(place, index), value) for place, kept, value in writes]
            steps = [(ite(hit, value.element, state),) for hit, value in hits if hit is not FALSE]
            visits = Visits((state,), (old,), tuple(steps), self.semantics.any_order, op)
            is_open = self.semantics.any_order and len(steps) > 1
            return self.resolve(visits)[0] if is_open else Scalar.of(visits.run()[0])

        return Tensor(destination.shape, destination.element_type, at)

    def _any_of(self, values: list[Scalar]) -> Scalar:
        """The value that lands last."""
        values = list({value.element: value for value in reversed(values)}.values())[::-1]
        if len(values) == 1:
            return values[0]
        count = (integer(len(values)),)
        return self.reduce(count, values[:1], lambda point, _: [values[point[0].low]])[0]

    def may_repeat(self, undecided_trips: int) -> bool:
        # The target gets more room, since it may need more trips for the same work.
        if undecided_trips < MOST_UNDECIDED_TRIPS * (1 if self.is_source else 3):
            return True
        self.approximate_unless(FALSE, RUNS_ON)
        return False

    def visit_order(self, points: list[Index]) -> list[Index]:
        """The order to run a loop in, when the op leaves that open."""
        return points

    def loop(
        self,
        ranges: Sequence[Range],
        carried: Sequence[Data],
        body: LoopBody,
        order: Order = Order.SEQUENTIAL,
    ) -> list[Data]:
        op, outer_accesses = self.op, self.memory.accesses
        logs: list[list[Access]] = []
        halts = [self.halted]
        turns: list[tuple[Term, range]] = []
        first_touch, first_number = len(self.memory.interference.log), self.outside.effect_count

        def visit(point: Index, values: Sequence[Data]) -> Sequence[Data]:
            if order is not Order.SEQUENTIAL:
                self.memory.accesses = []
                logs.append(self.memory.accesses)
            self.iterations.append((op, point))
            number, first_effect = self.outside.effect_count, len(self.outside.effects)
            if order is Order.PARALLEL:
                # A call that never returns stops its own thread, and no other.
                halts.append(self.halted)
                self.halted = halts[0]
            try:
                return body(point, values)
            except Halted:
                if self.is_source and order is not Order.SEQUENTIAL:
                    self.doubt_if(TRUE, "another iteration may come first")
                raise
            finally:
                if len(self.outside.effects) > first_effect:
                    turns.append((number, range(first_effect, len(self.outside.effects))))
                self.iterations.pop()
                self.memory.accesses = outer_accesses

        if order is Order.ANY:
            for point in self.visit_order(list(self.box([span.stop for span in ranges]))):
                visit(point, ())
        else:
            carried = self._nest(ranges, (), carried, visit)
        if order is not Order.SEQUENTIAL:
            self.halted = any_of([*halts, self.halted])
            self.memory.interference.in_any_order_since(first_touch)
            for number, positions in turns if len(turns) > 1 else ():
                for at in positions:
                    threads = ((order, first_number, number), *self.outside.effects[at].threads)
                    self.outside.effects[at] = replace(self.outside.effects[at], threads=threads)
        for access, other, collides in conflicts(logs, self.spend):
            if order is Order.ANY:
                self.order_sensitive[op] = self.order_sensitive.get(op, FALSE) | collides
                if self.order_sensitive[op] is TRUE:
                    break
                continue
            if not (access.is_certain and other.is_certain):
                self.open_if(collides, MAY_RACE, is_usual=True)
                continue
            reason, details = race_story(other, access)
            self.require(~collides, reason, *details)
        if outer_accesses is not None:
            outer_accesses.extend(itertools.chain(*logs))
        return list(carried)

    def _nest(
        self, ranges: Sequence[Range], point: Index, values: Sequence[Data], visit: LoopBody
    ) -> Sequence[Data]:
        if not ranges:
            return visit(point, values)
        span = ranges[0]

        def inner(position: Term, values: Sequence[Data]) -> Sequence[Data]:
            return self._nest(ranges[1:], (*point, position), values, visit)

        length = span.stop - span.start
        if span.step.low > 0 and length.high <= _FEW_TRIPS * span.step.low:
            trips = -(-length.high // span.step.low)
        elif all(map(_can_be_fixed, length.free | span.step.free)):
            trips = -(-self.literal(length) // max(self.literal(span.step), 1))
        else:
            trips = None

        def one_more(state: Sequence[Data]) -> tuple[Term, Sequence[Data]]:
            """The last trip is left out, so that what it gives has a story."""
            count = self.index(state[0])
            runs = (count >= 0) & (count < (trips or 0) - 1)
            with self.under(runs):
                return runs, [
                    Scalar.index(count + 1),
                    *inner(span.start + span.step * count, state[1:]),
                ]

        trip = -1
        while trips is None or trip + 1 < trips:
            self.spend()
            trip += 1
            if trips is not None and trips > _LONG_LOOP and length.is_literal:
                count, *values = self.skipping(trip, [Scalar.index(trip), *values], one_more)
                trip = self.index(count).low
            position = span.start + span.step * trip
            runs = position < span.stop
            if runs is TRUE:
                values = inner(position, values)
                continue
            with self.under(runs):
                if self.path is FALSE or (trips is None and not self.may_repeat(trip)):
                    break
            before = values
            values = self.branch(runs, lambda: inner(position, before), lambda: before)  # noqa: B023
        return values

    def reduce(
        self,
        extents: Sequence[Term],
        initial: Sequence[Scalar],
        step: Step,
        ordered: bool = False,
        mask: Mask | None = None,
        is_tree: bool = False,
    ) -> list[Scalar]:
        guards = {point: TRUE if mask is None else mask(point) for point in self.box(extents)}
        points = [point for point, guard in guards.items() if guard is not FALSE]

        def guarded(point: Index, held: Sequence[Scalar]) -> Sequence[Scalar]:
            guard = guards.get(point, FALSE)
            if guard is TRUE:
                return step(point, held)
            with self.under(guard):
                new = step(point, held)
            return new if guard is FALSE else list(map(choose, [guard] * len(new), new, held))

        any_order = self.has_open_order(ordered, is_tree)
        regroups = self.is_source and not self.semantics.strict_float
        regroups = regroups and any(holds_floats(held.type) for held in initial)
        with self.without_effects():
            if regroups or (any_order and len(points) > 1):
                empty = [] if points else [(ZERO,) * len(extents)]
                return self.open_reduction(points, empty, initial, guarded, any_order, is_tree)
            return run_in_order(points, initial, guarded)

    def open_reduction(
        self,
        points: list[Index],
        unvisited: list[Index],
        initial: Sequence[Scalar],
        step: Step,
        any_order: bool,
        is_tree: bool,
    ) -> list[Scalar]:
        """A reduction whose order or grouping is left open.

        `unvisited` holds a point when there is no other, since even an empty sum gets a neutral
        element from regrouping, and which one depends on the step.
        """
        parts = self.probe(points + unvisited, initial, step, any_order)
        if parts is None:
            self.order_sensitive[self.op] = TRUE
            self.ub_follows_order = True
            return run_in_order(points, initial, step)
        results: dict[int, Scalar] = {}
        for positions, visits in parts:
            visits = replace(visits.without(len(unvisited)), is_tree=is_tree)
            results.update(zip(positions, self.resolve(visits), strict=True))
        return [results[position] for position in range(len(initial))]

    def probe(
        self, points: list[Index], initial: Sequence[Scalar], step: Step, any_order: bool
    ) -> list[tuple[list[int], Visits]] | None:
        """Each point's step over unknown accumulators. None if UB depends on those."""
        states = tuple(elements.state(held.type) for held in initial)
        unknown, mark = [Scalar.of(state) for state in states], len(self.violations)
        steps = [[new.element for new in step(point, unknown)] for point in points]
        if any(
            not violation.condition.free.isdisjoint(states) for violation in self.violations[mark:]
        ):
            del self.violations[mark:]
            return None

        def visits_of(group: list[int]) -> Visits:
            return Visits(
                tuple(states[at] for at in group),
                tuple(initial[at].element for at in group),
                tuple(tuple(step[at] for at in group) for step in steps),
                any_order,
                self.op,
            )

        groups = independent_groups(states, steps)
        if len(groups) > 1:
            # The op has one order, for all of its results that depend on it.
            tied = [
                g for g in groups if visits_of(g).follows_order(not self.semantics.strict_float)
            ]
            together = sorted(at for group in tied for at in group)
            groups = [group for group in groups if group not in tied] + [together] * bool(tied)
        return [(group, visits_of(group)) for group in groups]

    def resolve(self, visits: Visits) -> Sequence[Scalar]:
        """The result of a reduction whose order or grouping is left open."""
        return [Scalar.of(element) for element in visits.closed_form() or visits.as_fold()]


def run_in_order(points: Iterable[Index], initial: Sequence[Scalar], step: Step) -> list[Scalar]:
    for point in points:
        initial = step(point, initial)
    return list(initial)


def _with_element(tensor: Tensor, position: Index, kept: Term, value: Scalar) -> Tensor:
    def at(index: Index) -> Scalar:
        return choose(kept & same_index(index, position), value, tensor.at(index))

    return Tensor(tensor.shape, tensor.element_type, at)
