"""Running a loop as one trip from an unknown state. What follows it takes that to be the last.

So a run has no loops left, and each moment of a real run is one value of the unknowns: for each
loop, the state at the start of its latest trip. What is known at a moment holds for that value.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeVar, cast

from mlir_encodings.ir import I1, Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import CertainUB, OutOfReach
from mlir_encodings.machine.ways import ON, Stage, Ways, onward
from mlir_encodings.terms import (
    FALSE,
    TRUE,
    Term,
    all_of,
    conjuncts,
    elements,
    fresh_variable,
)
from mlir_encodings.terms.core import fresh_name
from mlir_encodings.terms.rewriting import replace_terms
from mlir_encodings.values import Data, MemRef, Scalar, Tensor
from mlir_encodings.values.windows import Index, fresh_index
from mlir_validator.checking.stepping.carrying import Memrefs, Sizes, moved_in, moved_out
from mlir_validator.checking.stepping.plans import Plan
from mlir_validator.checking.symbolic.facts import Facts
from mlir_validator.checking.symbolic.loops import (
    CannotSummarise,
    Loops,
    Slot,
    unchanged_reads,
)
from mlir_validator.checking.symbolic.machine import SymbolicMachine

Change = Callable[[Term], Term]
K = TypeVar("K")


@dataclass(frozen=True, eq=False)
class State:
    """A value or a buffer at the start of a trip: the unknown `array`."""

    name: str
    array: Term
    shapes: tuple[Index, Index]
    """At the first trip, and at the next."""
    index: Index
    initial: Term
    new: Term
    """Its element at `index` if there is a next trip, as `initial` is for the first."""

    @property
    def element(self) -> Term:
        return elements.read(self.array, self.index)


@dataclass(frozen=True, eq=False)
class Moment:
    """How far the run has got."""

    facts: Facts
    violations: int
    entered: int
    """How many cuts have begun."""
    left: int
    """How many have ended."""
    history: Term | None


@dataclass(frozen=True, eq=False)
class Cut:
    """One trip of a loop."""

    op: Op
    trip: Term
    """Tells its choices from those of other trips."""
    path: Term
    halted: Term
    again: Term
    """When another trip follows."""
    states: tuple[State, ...]
    start: Moment
    end: Moment
    inner: tuple[Cut, ...]


def _given(condition: Term) -> Change:
    known = {part: TRUE for part in conjuncts(condition) if part is not FALSE}
    known |= {~part: FALSE for part in known}
    return lambda term: replace_terms([term], known)[0]


def _changed(value: Data, change: Change) -> Data:
    if isinstance(value, Scalar):
        element = change(value.element)
        return value if element is value.element else Scalar.of(element)
    return _changed_tensor(value, change) if isinstance(value, Tensor) else value


def _changed_tensor(old: Tensor, change: Change) -> Tensor:
    shape = tuple(map(change, old.shape))
    new = Tensor(shape, old.element_type, lambda at: Scalar.of(change(old.at(at).element)))
    new.poison = change(old.poison)
    return new


def _state(slot: Slot, shape: Index, next_shape: Index, going_on: Change) -> State:
    index = fresh_index(shape, "j")
    new = going_on(slot.new.at(index).element) if slot.new else elements.read(slot.array, index)
    shapes = slot.initial.shape, next_shape
    return State(slot.name, slot.array, shapes, index, slot.initial.at(index).element, new)


def _in_some_trip(before: dict[K, Term], after: dict[K, Term]) -> dict[K, Term]:
    """When each is written. The last trip tells nothing of the others, either way."""
    unknown = Scalar.of(elements.read(elements.array(fresh_name("a trip writes"), I1, 0), ())).truth
    return {
        key: when if when is before.get(key) else before.get(key, FALSE) | unknown
        for key, when in after.items()
    }


class Cutter:
    """The part of a machine's loops that follows a `Plan`."""

    def __init__(self, m: SymbolicMachine[Loops]) -> None:
        self._m = m
        self.plan: Plan | None = None
        self.cuts: list[Cut] = []
        """Those that have ended, within the innermost one that is open."""
        self.depth = 0
        self._entered = self._left = 0

    @contextmanager
    def in_a_trip(self) -> Iterator[None]:
        yield

    def history(self) -> Term | None:
        """What must refine at each cut, since a run may halt and never get to its end."""
        return None

    def run(
        self, carried: Sequence[Data], stages: tuple[Stage, Stage], usual: Callable[[], object]
    ) -> Ways | None:
        m, op, (first, second) = self._m, self._m.op, stages
        if not (self.plan and m.steps_loops) or m.is_pure or m.memory.loop_depth > self.depth:
            return None
        if m.memory.accesses is not None or (not self.plan.cuts_all and self._works(usual)):
            return None
        if op not in self.plan.rotated:
            return self._cut(op, carried, first, second)
        return onward(m, first(carried), ON, lambda values: self._cut(op, values, second, first))

    def _works(self, usual: Callable[[], object]) -> bool:
        with self._m.trial():
            self._m.steps_loops = False
            try:
                return usual() is not None
            except (CertainUB, OutOfReach) as error:
                return isinstance(error, CertainUB)

    def _now(self) -> Moment:
        m = self._m
        return Moment(m.facts, len(m.violations), self._entered, self._left, self.history())

    def _cut(self, op: Op, carried: Sequence[Data], first: Stage, second: Stage) -> Ways:
        assert self.plan is not None
        m, m.op = self._m, op
        memrefs = Memrefs(m, self.plan, carried)
        sizes = Sizes(m, self.plan, len(memrefs.initial))
        start, trip = self._now(), fresh_variable("trip", 0, 2**64)
        ways: Ways = {}
        ends: list[Moment] = []
        shapes: dict[int, tuple[Index, Index]] = {}
        moved: dict[Hashable, list[int]] = {}

        def body(unknowns: Sequence[Data]) -> Sequence[Data]:
            given = sizes.applied(unknowns)
            values = memrefs.unpacked(given)
            ways.update(onward(m, first(values), ON, second))
            m.op, (again, passed) = op, ways.get(ON, (FALSE, values))
            with m.under(again):
                passed = memrefs.packed(passed, values, given)
            moved.update({to: self._move_out(ways, to) for to in ways if to != ON})
            ends.append(self._now())
            new = [_changed(value, _given(again)) for value in passed]
            new += sizes.of(new)
            for at, (old, tensor) in enumerate(zip(given, new, strict=False)):
                if isinstance(old, Tensor) and isinstance(tensor, Tensor):
                    sizes.require_others_kept(at, old, tensor, m.here.given(again))
                    shapes[at] = old.shape, tensor.shape
                    new[at] = tensor.with_shape(cast(Tensor, unknowns[at]).shape)
                new[at] = unknowns[at] if passed[at] is old else new[at]
            return new

        with self._opened(trip, start) as inner:
            slots, buffers = m.loops.run_once(body, [*memrefs.initial, *sizes.of(memrefs.initial)])
        again, _ = ways.pop(ON, (FALSE, ()))
        every = [*slots.values(), *buffers.values()]
        moving = {slots[at]: pair for at, pair in shapes.items()}
        states = tuple(
            _state(slot, *moving.get(slot, (slot.initial.shape,) * 2), _given(again))
            for slot in every
        )
        cut = Cut(op, trip, m.path, m.halted, again, states, start, ends[0], tuple(inner))
        self.cuts.append(cut)
        resolve, stopping = unchanged_reads(every), _given(~again)

        def last(term: Term) -> Term:
            return resolve(stopping(term))

        m.facts = m.facts.given((m.path & ~m.halted).implies(resolve(~again)))
        m.loops.leave({to: _changed_tensor(x.new, last) for to, x in buffers.items() if x.new})
        return self._exits(ways, last, moved)

    def _move_out(self, ways: Ways, to: Hashable) -> list[int]:
        """Take what the trip's own buffers hold along on a way out. Gives their positions."""
        when, values = ways[to]
        positions = [
            at
            for at, value in enumerate(values)
            if isinstance(value, MemRef) and any(x.buffer.depth >= self.depth for x in value.places)
        ]
        with self._m.under(when):
            ways[to] = when, moved_out(self._m, values, positions)
        return positions

    @contextmanager
    def _opened(self, trip: Term, start: Moment) -> Iterator[list[Cut]]:
        m, op, outer, inner = self._m, self._m.op, self.cuts, list[Cut]()
        writes, overwritten = dict(m.memory.writes), dict(m.memory.overwritten)
        shown = len(m.outside.observations), dict(m.outside.escapes)
        self.cuts, self.depth, self._entered = inner, self.depth + 1, self._entered + 1
        m.variables += (trip,)
        with self.in_a_trip():
            yield inner
        m.variables = m.variables[:-1]
        self.cuts, self.depth, self._left = outer, self.depth - 1, self._left + 1
        if shown != (len(m.outside.observations), m.outside.escapes):
            raise CannotSummarise("shows something to code outside", op.location)
        m.memory.writes = _in_some_trip(writes, m.memory.writes)
        m.memory.overwritten = _in_some_trip(overwritten, m.memory.overwritten)
        m.violations[start.violations :] = [
            replace(each, variables=tuple(name for name in each.variables if name is not trip))
            for each in m.violations[start.violations :]
        ]

    def _exits(self, ways: Ways, last: Change, moved: dict[Hashable, list[int]]) -> Ways:
        """Since the loop has ended, the run takes the last of them unless it takes another."""
        if not ways:
            raise CannotSummarise("never ends", self._m.op.location)
        conditions = [last(when) for when, _ in ways.values()][:-1]
        conditions.append(all_of(~when for when in conditions))
        return {
            to: (when, moved_in(self._m, [_changed(value, last) for value in values], moved[to]))
            for when, (to, (_, values)) in zip(conditions, ways.items(), strict=True)
        }
