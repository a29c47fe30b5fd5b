"""Running a loop's body once, at a symbolic iteration and on unknown values."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections import UserDict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import field
from functools import partial
from typing import TYPE_CHECKING

from mlir_encodings.ir import Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import (
    Order,
    OutOfReach,
    Range,
    Violation,
    ViolationKind,
)
from mlir_encodings.machine.iteration import LoopBody, LoopStep, LoopTest
from mlir_encodings.machine.memory import Access, BufferState, Heap
from mlir_encodings.machine.violations import RepeatedEffect
from mlir_encodings.machine.ways import Stage, Ways
from mlir_encodings.terms import (
    FALSE,
    TRUE,
    Term,
    all_of,
    elements,
    fresh_variable,
    multiple_of,
)
from mlir_encodings.terms.core import fresh_name
from mlir_encodings.terms.folds import Piece
from mlir_encodings.terms.rewriting import Reader, Substitution, fresh_copy
from mlir_encodings.values import Buffer, Data, Scalar, Tensor
from mlir_encodings.values.windows import Index, same_index
from mlir_validator.checking.freedom.races import MAY_RACE, collision, race_story

if TYPE_CHECKING:
    from mlir_validator.checking.symbolic.machine import SymbolicMachine

_WORK_PER_LOOP = 150


class CannotSummarise(OutOfReach):
    """The message completes "the loop at line N ..."."""


@dataclass(frozen=True)
class Loop:
    """A loop's iterations: the values of `variables` for which `guard` holds."""

    op: Op
    variables: tuple[Term, ...]
    guard: Term
    order: Order
    ranges: tuple[Range, ...]
    point: Index
    """For each range its variable, or the one value that it can take."""


@dataclass(eq=False)
class Slot:
    """A carried value or a buffer, as the body sees it: the unknown `array`."""

    name: str
    array: Term
    initial: Tensor
    new: Tensor | None = None
    """What the body leaves there. None if it leaves it alone."""
    index: Index = ()
    """The symbolic element that is followed."""
    state: Term = field(init=False)
    written: Term = TRUE
    """Holds for each iteration that may change that element."""

    def __post_init__(self) -> None:
        self.state = elements.state(self.initial.element_type)


@dataclass(frozen=True)
class BodyRun:
    """One run of a loop's body, and how the machine stood before it."""

    loop: Loop
    slots: list[Slot]
    first_violation: int
    first_inner: int
    """How many loops had been `kept`."""
    outer_accesses: list[Access] | None


@dataclass
class _Frame:
    """An open loop: the heap outside it, and the buffers that its body has touched."""

    outer: Heap
    slots: dict[Buffer, tuple[Slot, BufferState]] = field(default_factory=dict)


def unchanged_reads(slots: Sequence[Slot]) -> Substitution:
    """Replaces reads of what the loop leaves alone."""
    return Substitution(
        {}, {slot.array: _reader(slot.initial) for slot in slots if slot.new is None}
    )


def _reader(tensor: Tensor) -> Callable[[Sequence[Term]], Term]:
    return lambda index: tensor.at(index).element


def unknown_tensor(array: Term, like: Tensor) -> Tensor:
    return Tensor(like.shape, like.element_type, lambda at: Scalar.of(elements.read(array, at)))


def _by_name(buffers: Iterable[Buffer]) -> list[Buffer]:
    """An order that does not depend on which of the caller's buffers the body touches first."""
    return sorted(buffers, key=lambda buffer: buffer.name if buffer.observed else "")


def _as_tensor(value: Scalar | Tensor) -> Tensor:
    return Tensor.splat((), value) if isinstance(value, Scalar) else value


def _like(model: Data, tensor: Tensor) -> Data:
    return tensor.at(()) if isinstance(model, Scalar) else tensor


class Loops(ABC):
    """The part of a symbolic machine that runs loops. Its kinds differ in how they `close` one."""

    def __init__(self, m: SymbolicMachine[Loops]) -> None:
        self.m = m
        self.hides_choices = False
        """Whether some loop's result is missing, or shows just one of the source's orders."""
        self.slots: UserDict[Term, Slot] = UserDict()
        """By their arrays. No plain `dict`, since one that a trial makes stays in its frame."""
        self._frames: list[_Frame] = []

    @abstractmethod
    def close(self, run: BodyRun) -> dict[Slot, Tensor]:
        """What the whole loop leaves in each slot that its body changes."""

    @abstractmethod
    def kept(self) -> int:
        """How many loops so far have results that are unknown arrays."""

    @property
    def is_rough(self) -> bool:
        """Whether the run is a trial, on which nothing rests."""
        return False

    def counted(self, carried: Sequence[Data], test: LoopTest, body: LoopStep) -> list[Data] | None:
        """As `Machine.counted_loop`."""
        return None

    def stepped(
        self, carried: Sequence[Data], stages: tuple[Stage, Stage], usual: Callable[[], object]
    ) -> Ways | None:
        """As `Machine.stepped_loop`."""
        return None

    def narrowed(self, piece: Piece, outer: frozenset[Term]) -> Piece:
        """A reduction's points, with fewer variables if its mask and the `outer` ones allow."""
        return piece

    def absorbs(self, violation: Violation) -> bool:
        """Whether it accounts for `violation` in a way of its own."""
        return False

    def _slot(self, name: str, initial: Tensor) -> Slot:
        array = elements.array(fresh_name(name), initial.element_type, initial.rank)
        return self.slots.setdefault(array, Slot(name, array, initial))

    def entry_state(self, buffer: Buffer) -> BufferState:
        return self._entry_state(buffer, len(self._frames))

    def _entry_state(self, buffer: Buffer, depth: int) -> BufferState:
        if depth <= buffer.depth:
            return BufferState(buffer.initial)
        frame = self._frames[depth - 1]
        if buffer not in frame.slots:
            outside = frame.outer.get(buffer) or self._entry_state(buffer, depth - 1)
            slot = self._slot(buffer.name, outside.contents)
            frame.slots[buffer] = (
                slot,
                BufferState(unknown_tensor(slot.array, slot.initial), outside.live),
            )
        return frame.slots[buffer][1]

    def _iteration(self, ranges: Sequence[Range], order: Order) -> Loop | None:
        names = [
            argument.name for region in self.m.op.regions[:1] for argument in region[0].arguments
        ]
        point, guards = [], []
        for position, span in enumerate(ranges):
            last = span.stop.high - 1
            if last < span.start.low:
                return None
            if span.start.kind == span.step.kind == "int" and span.step.low > 0:
                last -= (last - span.start.low) % span.step.low
            hint = names[position] if position < len(names) and order is not Order.ANY else "p"
            point.append(at := fresh_variable(hint, span.start.low, last))
            guards += [at >= span.start, at < span.stop, multiple_of(at - span.start, span.step)]
        variables = tuple(part for part in point if part.kind == "variable")
        return Loop(self.m.op, variables, all_of(guards), order, tuple(ranges), tuple(point))

    def run(
        self, ranges: Sequence[Range], carried: Sequence[Data], body: LoopBody, order: Order
    ) -> list[Data]:
        m, memory, loop = self.m, self.m.memory, self._iteration(ranges, order)
        if loop is None or (m.path & loop.guard) is FALSE:
            return list(carried)
        m.spend(_WORK_PER_LOOP)
        shifted = any(not span.start.is_literal for span in ranges)
        if shifted and m.here.holds(~loop.guard, "a loop never runs"):
            return list(carried)
        self.hides_choices |= m.is_source and order is Order.ANY
        if not loop.variables and loop.guard is TRUE:
            return list(body(loop.point, carried))
        before = len(m.violations), self.kept(), memory.accesses
        memory.accesses = [] if memory.accesses is not None or order is Order.PARALLEL else None
        with m.scope(loop.variables, loop.guard):
            slots, buffers = self.run_once(lambda values: body(loop.point, values), carried)
        finals = self.close(BodyRun(loop, [*slots.values(), *buffers.values()], *before))
        self.leave({buffer: finals[slot] for buffer, slot in buffers.items() if slot in finals})
        return [
            _like(value, finals[slots[position]]) if slots.get(position) in finals else value
            for position, value in enumerate(carried)
        ]

    def run_once(
        self, body: LoopStep, carried: Sequence[Data]
    ) -> tuple[dict[int, Slot], dict[Buffer, Slot]]:
        """Run `body` on unknowns. Gives the carried values by position, and the touched buffers."""
        m, memory, op = self.m, self.m.memory, self.m.op
        names = [result.name for result in op.results] + ["a carried value"] * len(carried)
        slots = {
            position: self._slot(names[position], _as_tensor(value))
            for position, value in enumerate(carried)
            if isinstance(value, Scalar | Tensor)
        }
        effects, first_touch = len(m.outside.effects), len(memory.interference.log)
        with self._fresh_heap() as frame:
            self._run_body(body, carried, slots)
            for buffer, (slot, entry) in frame.slots.items():
                final = memory.heap.get(buffer, entry)
                if final.live is not entry.live:
                    raise CannotSummarise(f"frees {buffer.name}", op.location)
                slot.new = None if final.contents is entry.contents else final.contents
        memory.interference.in_any_order_since(first_touch)
        if len(m.outside.effects) > effects:
            raise RepeatedEffect("a loop has calls or opaque ops in it", op.location)
        return slots, {buffer: frame.slots[buffer][0] for buffer in _by_name(frame.slots)}

    def leave(self, contents: dict[Buffer, Tensor]) -> None:
        """Put what a loop leaves in the buffers that it changes."""
        memory = self.m.memory
        for buffer, tensor in contents.items():
            memory.heap[buffer] = BufferState(tensor, memory.state(buffer).live)

    @contextmanager
    def _fresh_heap(self) -> Iterator[_Frame]:
        frame = _Frame(self.m.memory.heap)
        self._frames.append(frame)
        self.m.memory.heap, self.m.memory.loop_depth = {}, len(self._frames)
        try:
            yield frame
        finally:
            self._frames.pop()
            self.m.memory.heap, self.m.memory.loop_depth = frame.outer, len(self._frames)

    def _run_body(
        self,
        body: Callable[[Sequence[Data]], Sequence[Data]],
        carried: Sequence[Data],
        slots: dict[int, Slot],
    ) -> None:
        before = [
            _like(value, unknown_tensor(slots[position].array, slots[position].initial))
            if position in slots
            else value
            for position, value in enumerate(carried)
        ]
        for position, (old, new) in enumerate(zip(before, body(before), strict=True)):
            if new is old:
                continue
            if not isinstance(new, Scalar | Tensor):
                raise CannotSummarise("carries a memref that changes", self.m.op.location)
            slot = slots[position]
            slot.new = _as_tensor(new)
            same_shape = same_index(slot.new.shape, slot.initial.shape)
            self.m.approximate_unless(same_shape, "a carried tensor changes its shape")

    def _in_another_state(self, term: Term) -> Term:
        """What a loop holds in the middle differs from one of its iterations to the next."""
        states: dict[Term, Term] = {}
        arrays: dict[Term, Reader] = {}
        for old in term.free & self.m.unknowns:
            if old.kind == "state":
                new = states[old] = fresh_copy(old)
            else:
                new = elements.array(fresh_name("state"), *old.data[1:])
                arrays[old] = partial(elements.read, new)
            self.m.unknowns.add(new)
        return Substitution(states, arrays)(term) if states or arrays else term

    def find_races(self, run: BodyRun, resolve: Callable[[Term], Term]) -> None:
        """Look for races among the loop's accesses, and pass them on to the loop around it."""
        loop, outer = run.loop, run.outer_accesses
        accesses = [
            access.map(resolve)
            for access in dict.fromkeys(self.m.memory.accesses or ())
            if access.buffer.depth <= self.m.memory.loop_depth
        ]
        self.m.memory.accesses = outer if outer is None else outer + accesses
        if loop.order is not Order.PARALLEL:
            return
        for write in (access for access in accesses if access.writes):
            private = write.variables[len(self.m.variables) :]
            apart = Substitution({variable: fresh_copy(variable) for variable in private})
            other = write.map(apart).map(self._in_another_state)
            distinct = ~same_index(loop.variables, [*map(apart, loop.variables)])
            for access in accesses:
                race = collision(other, access) & distinct & ~self.m.halted
                if not self.m.unknowns.isdisjoint(race.free) and not self.m.is_source:
                    raise CannotSummarise("has accesses that depend on its work", loop.op.location)
                if not (write.is_certain and access.is_certain):
                    self.m.open_if(race, MAY_RACE, is_usual=True)
                elif race is not FALSE:
                    reason, details = race_story(other, access)
                    variables = (*access.variables, *map(apart, private))
                    violation = Violation(
                        ViolationKind.UB, race, loop.op, reason, details, variables
                    )
                    self.m.violations.append(violation)
