"""The loops of a program that is run as statements. What they carry is kept in buffers."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from itertools import product

from mlir_encodings.dialects.shared.counted_loops import trip_count
from mlir_encodings.ir import INDEX, IntegerType, Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Order, Range, Violation, ViolationKind
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.iteration import LoopBody, LoopStep, LoopTest, Mask, Step
from mlir_encodings.machine.memory import Access
from mlir_encodings.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    all_of,
    elements,
    fits,
    fresh_variable,
    integer,
)
from mlir_encodings.terms.core import element_sort, fresh_name, make
from mlir_encodings.terms.integers import linear_parts
from mlir_encodings.terms.rewriting import Substitution, fresh_copy, subterms
from mlir_encodings.values import Buffer, Data, Scalar, Tensor
from mlir_encodings.values.windows import Index, fresh_index, same_index
from mlir_validator.checking.freedom.races import collision, race_story
from mlir_validator.checking.nests.affine import is_affine, is_invariant
from mlir_validator.checking.nests.counters import ClosedForm, Counter, closed_forms
from mlir_validator.checking.nests.digits import DIVISIONS, digits, exact_quotient
from mlir_validator.checking.nests.statements import NotANest, StatementMachine, Timed
from mlir_validator.checking.nests.steps import opened
from mlir_validator.checking.obligations.problem import Problem
from mlir_validator.checking.obligations.traces import Trace, run
from mlir_validator.checking.solving.budget import Deadline
from mlir_validator.checking.symbolic.counting import Counting, unknown_like

_NOT_TWO_LOOPS = "the bound of a loop is a product that overflows, or has negative factors"


def _as_tensor(value: Scalar | Tensor) -> Tensor:
    return Tensor.splat((), value) if isinstance(value, Scalar) else value


def _cases(element: Term, when: Term = TRUE) -> Iterator[tuple[Term, Term]]:
    if element.kind == "ite":
        yield from _cases(element.args[1], when & element.args[0])
        yield from _cases(element.args[2], when & ~element.args[0])
    else:
        yield when, element


@dataclass(frozen=True)
class _Iteration:
    """For each range a variable, and the value that the induction variable has there."""

    ranges: Sequence[Range]
    trips: Index
    point: Index
    guard: Term


class NestMachine(StatementMachine):
    """It takes a source's open orders as row-major, which is one of the source's runs."""

    def __init__(self, problem: Problem, is_source: bool, inputs: Inputs, deadline: Deadline):
        super().__init__(problem, is_source, inputs, deadline)
        self.has_picked_an_order = self.has_digits = False
        self._counting = Counting(self)
        self._carriers: set[Buffer] = set()
        self._races: list[Callable[[], Iterator[Violation]]] = []

    def reduce(
        self,
        extents: Sequence[Term],
        initial: Sequence[Scalar],
        step: Step,
        ordered: bool = False,
        mask: Mask | None = None,
        is_tree: bool = False,
    ) -> list[Scalar]:
        if is_tree or (self.has_open_order(ordered, is_tree) and not self.is_source):
            raise NotANest("has a reduction in any order", self.op.location)
        self.has_picked_an_order = True

        def body(point: Index, held: Sequence[Data]) -> Sequence[Data]:
            scalars = [each for each in held if isinstance(each, Scalar)]
            with self.without_effects():
                kept = mask(point) if mask else TRUE
                return self.branch(kept, lambda: step(point, scalars), lambda: held)

        results = self.loop([Range(integer(0), extent) for extent in extents], initial, body)
        return [each for each in results if isinstance(each, Scalar)]

    def loop(
        self,
        ranges: Sequence[Range],
        carried: Sequence[Data],
        body: LoopBody,
        order: Order = Order.SEQUENTIAL,
    ) -> list[Data]:
        if self._counting.on_trial:
            return list(map(unknown_like, carried))
        if (iteration := self._iteration(ranges)) is None:
            return list(carried)
        self.has_picked_an_order |= order is Order.ANY
        if (results := self._as_two_loops(iteration, carried, body, order)) is not None:
            return results
        forms, carriers = self._closed_forms(iteration, carried, body), dict[int, Buffer]()
        for position, value in enumerate(carried):
            if isinstance(value, Scalar | Tensor) and position not in forms:
                carriers[position] = self._carrier(_as_tensor(value), [*carriers.values()])

        def held(trip: Callable[[], Term]) -> list[Data]:
            now: dict[int, Data] = {at: _counter(carried[at], f(trip())) for at, f in forms.items()}
            for at, buffer in carriers.items():
                tensor = self.snapshot(buffer)
                now[at] = tensor.at(()) if isinstance(carried[at], Scalar) else tensor
            return [now.get(at, value) for at, value in enumerate(carried)]

        with self._watching(iteration, order), self._running(iteration):
            for position, new in enumerate(body(iteration.point, held(lambda: iteration.trips[0]))):
                if position in carriers and isinstance(new, Scalar | Tensor):
                    self._assign(carriers[position], _as_tensor(new))
                elif position not in forms and new is not carried[position]:
                    raise NotANest("has a loop that carries a changing memref", self.op.location)
        return held(lambda: _first_trip(iteration.ranges[0]) + trip_count(iteration.ranges[0]))

    def counted_loop(
        self, carried: Sequence[Data], test: LoopTest, body: LoopStep
    ) -> list[Data] | None:
        return self._counting.run(carried, test, body)

    def _iteration(self, ranges: Sequence[Range]) -> _Iteration | None:
        """None if there is none."""
        ranges = [Range(*map(opened, (span.start, span.stop, span.step))) for span in ranges]
        for span in ranges:
            if not (
                is_affine(span.start) and is_affine(span.stop) and (span.step.constant or 0) > 0
            ):
                raise NotANest("has a loop whose bounds are not affine", self.op.location)
        if any(span.stop.high <= span.start.low for span in ranges):
            return None
        names = [each.name for region in self.op.regions[:1] for each in region[0].arguments]
        primed = (name + "'" * (not self.is_source) for name in names + ["i"] * len(ranges))
        trips = tuple(map(_trip, ranges, primed))
        point = tuple(map(_position, ranges, trips))
        guard = all_of((at >= r.start) & (at < r.stop) for at, r in zip(point, ranges, strict=True))
        return None if (self.path & guard) is FALSE else _Iteration(ranges, trips, point, guard)

    @contextmanager
    def _running(self, iteration: _Iteration) -> Iterator[None]:
        memory, loops, heap = self.memory, self.loops, dict(self.memory.heap)
        self.loops, memory.loop_depth = (*loops, (self.op, iteration.point)), memory.loop_depth + 1
        with self.inside(iteration.trips, iteration.guard):
            yield
        self.loops, memory.loop_depth = loops, memory.loop_depth - 1
        for buffer, state in memory.heap.items():
            before = heap[buffer].live if buffer in heap else TRUE
            if buffer.depth <= memory.loop_depth and state.live is not before:
                raise NotANest("has a loop that frees a buffer", self.op.location)

    @contextmanager
    def _watching(self, iteration: _Iteration, order: Order) -> Iterator[None]:
        """For buffers that interfere, and for iterations that race."""
        memory, op, outer = self.memory, self.op, self.memory.accesses
        first_touch = len(memory.interference.log)
        memory.accesses = outer if order is Order.SEQUENTIAL else []
        yield
        memory.interference.in_any_order_since(first_touch)
        if order is not Order.SEQUENTIAL:
            inner = [x for x in memory.accesses or () if x.buffer.depth <= memory.loop_depth]
            shared = list(dict.fromkeys(inner))
            self._races.append(partial(_races, op, order, self.variables, iteration.trips, shared))
            self.violations += () if self.is_source else self._races[-1]()
            memory.accesses = outer
            if outer is not None:
                outer += inner

    def _closed_forms(
        self, iteration: _Iteration, carried: Sequence[Data], body: LoopBody
    ) -> dict[int, ClosedForm]:
        """A trial run on unknown indices shows what one trip makes of them."""
        starts = {at: x for at, x in enumerate(map(_plain_index, carried)) if x is not None}
        if not starts or len(iteration.ranges) != 1:
            return {}
        olds = {at: fresh_variable("carried", INDEX.minimum, INDEX.maximum) for at in starts}
        with self.trial(), self._running(iteration):
            given = [
                _counter(x, olds[at]) if at in olds else _unknown(x) for at, x in enumerate(carried)
            ]
            news = body(iteration.point, given)
        counters = {at: Counter(starts[at], olds[at], _plain_index(news[at])) for at in starts}
        return closed_forms(counters, iteration.trips[0], _first_trip(iteration.ranges[0]))

    def _as_two_loops(
        self, iteration: _Iteration, carried: Sequence[Data], body: LoopBody, order: Order
    ) -> list[Data] | None:
        """A loop to `count * base` whose counter is divided by `base`, which is no constant.

        Unless both are negative, it takes the same trips as a loop to `base` in one to `count`.
        """
        if len(iteration.ranges) != 1 or (span := iteration.ranges[0]).step.low != 1:
            return None
        stop = span.stop.args[0] if span.stop.kind == "wrap" else span.stop
        if span.start is not ZERO or all(x.kind != "product" for x in linear_parts(stop)[1]):
            return None
        with self.trial():
            with suppress(NotANest), self._running(iteration):
                body(iteration.point, [*map(_unknown, carried)])
            made = [opened(x.element) for x in self.values.values() if isinstance(x, Scalar)]
        for term in subterms(made):
            if term.kind in DIVISIONS and term.args[0] is iteration.point[0]:
                base = term.args[1]
                if is_invariant(base) and (count := exact_quotient(stop, base)) is not None:
                    break
        else:
            return None
        self.has_digits = True
        is_faithful = fits(stop, *span.stop.data) if stop is not span.stop else TRUE
        self.approximate_unless(is_faithful & ((base >= 0) | (count >= 0)), _NOT_TWO_LOOPS)

        def row(high: Index, values: Sequence[Data]) -> Sequence[Data]:
            def trip(low: Index, values: Sequence[Data]) -> Sequence[Data]:
                return body((digits(high[0], low[0], base, span.stop.high - 1),), values)

            return self.loop([Range(ZERO, base)], values, trip, order)

        return self.loop([Range(ZERO, count)], carried, row, order)

    def _carrier(self, value: Tensor, taken: Sequence[Buffer]) -> Buffer:
        """A buffer that holds `value`: the one that it is an update of, if there is one."""
        index = fresh_index(value.shape, "j")
        for _, element in _cases(value.at(index).element):
            buffer = read.buffer if (read := self.read_of(element)) else None
            if buffer in self._carriers and buffer not in taken and buffer is not None:
                same_shape = buffer.initial.shape == value.shape
                if same_shape and element is self.snapshot(buffer).at(index).element:
                    break
        else:
            # Not poison, which would let a source's read of it match anything.
            unassigned = make("state", element_sort(value.element_type), (), ("unassigned",))
            nothing = Tensor.splat(value.shape, Scalar.of(unassigned))
            buffer = Buffer(f"the value carried at line {self.op.location.line}", nothing)
            self._carriers.add(buffer)
            self.stores[buffer] = ()
        self._assign(buffer, value)
        return buffer

    def _assign(self, buffer: Buffer, value: Tensor) -> None:
        shape, old = buffer.initial.shape, self.snapshot(buffer)
        self.approximate_unless(
            same_index(value.shape, shape), "a carried tensor changes its shape"
        )
        if value.poison is not FALSE:
            raise NotANest("carries a tensor whose size may be poison", self.op.location)
        with self.lanes(shape) as lane:
            new, kept = value.at(lane).element, old.at(lane).element
            cases = list(_cases(new))
            for when, element in cases if any(x is kept for _, x in cases) else [(TRUE, new)]:
                if element is not kept:
                    self.record(buffer, lane, element, when)

    @property
    def has_threads(self) -> bool:
        return bool(self._races)

    def races(self) -> list[Violation]:
        """A source's are not among its violations, since a proof can do without them."""
        return [race for races in self._races for race in races()]


def _races(
    op: Op, order: Order, outer: Index, own: Index, accesses: Sequence[Access]
) -> Iterator[Violation]:
    for write, access in product((each for each in accesses if each.writes), accesses):
        private = write.variables[len(outer) :]
        apart = Substitution({variable: fresh_copy(variable) for variable in private})
        race = collision(other := write.map(apart), access) & ~same_index(own, [*map(apart, own)])
        if race is not FALSE:
            is_ub = order is Order.PARALLEL and write.is_certain and access.is_certain
            kind = ViolationKind.UB if is_ub else ViolationKind.OPEN
            reason, details = race_story(other, access)
            variables = (*access.variables, *map(apart, private))
            yield Violation(kind, race, op, reason, details, variables)


def _counter(like: Data, value: Term) -> Scalar:
    assert isinstance(like, Scalar)
    return Scalar.wrapping(like.type, value)


def _plain_index(value: Data) -> Term | None:
    """An `index`, or what lowering makes of one."""
    if not isinstance(value, Scalar) or value.type not in (INDEX, IntegerType(INDEX.width)):
        return None
    if opened(value.poison) is not FALSE:
        return None
    return term if is_affine(term := opened(value.value)) else None


def _unknown(value: Data) -> Data:
    """It stands for a carried value at any trip. Nothing that depends on it is affine."""
    if not isinstance(value, Scalar | Tensor):
        return value
    like = _as_tensor(value)
    array = elements.array(fresh_name("carried"), like.element_type, like.rank)
    tensor = Tensor(like.shape, like.element_type, lambda at: Scalar.of(elements.read(array, at)))
    return tensor.at(()) if isinstance(value, Scalar) else tensor


def _trip(span: Range, name: str) -> Term:
    """The induction variable if its step is 1. Else the trip's number, which needs no stride."""
    if span.step.low == 1:
        return fresh_variable(name, span.start.low, span.stop.high - 1)
    last = ((span.stop - span.start).high - 1) // span.step.low
    return fresh_variable(f"trip of {name}", 0, last)


def _first_trip(span: Range) -> Term:
    return span.start if span.step.low == 1 else ZERO


def _position(span: Range, trip: Term) -> Term:
    return span.start + span.step * (trip - _first_trip(span))


def run_as_nest(
    problem: Problem, is_source: bool, inputs: Inputs, deadline: Deadline, storage: type[Timed]
) -> Trace[NestMachine]:
    machine = NestMachine(problem, is_source, inputs, deadline)
    return run(machine, replace(problem, storage=storage))
