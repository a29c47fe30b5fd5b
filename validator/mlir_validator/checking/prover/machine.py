"""The machine that runs each loop body once, at a symbolic iteration."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from mlir_encodings.ir import Op
from mlir_encodings.machine import Order, Range, Semantics, Violation, ViolationKind
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.memory import Access, BufferState, Heap
from mlir_encodings.machine.paths import LoopBody, Mask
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
from mlir_encodings.terms.rewriting import Substitution, fresh_copy
from mlir_encodings.values import Buffer, Data, Scalar, Tensor
from mlir_encodings.values.windows import Index, fresh_index, same_index, within
from mlir_validator.checking.freedom.races import MAY_RACE, collision
from mlir_validator.checking.prover.counters import close_counters
from mlir_validator.checking.prover.counting import CountingMachine, unknown_like
from mlir_validator.checking.prover.facts import Facts
from mlir_validator.checking.prover.lockstep import Recurrence, Track
from mlir_validator.checking.prover.summaries import (
    CannotSummarise,
    Loop,
    Slot,
    Summary,
    unchanged_reads,
)
from mlir_validator.checking.solving.budget import Budget

_WORK_PER_SUMMARY = 150


@dataclass
class _Frame:
    """An open loop: the heap outside it, and the buffers that its body has touched."""

    outer: Heap
    slots: dict[Buffer, tuple[Slot, BufferState]] = field(default_factory=dict)


@dataclass(frozen=True)
class LoopNote:
    """A loop's summary, for `--explain`."""

    op: Op
    name: str
    index: Index
    element: Term


def _unknown(array: Term, like: Tensor) -> Tensor:
    return Tensor(like.shape, like.element_type, lambda at: Scalar.of(elements.read(array, at)))


def _by_name(buffers: Iterable[Buffer]) -> list[Buffer]:
    """An order that does not depend on which of the caller's buffers the body touches first."""
    return sorted(buffers, key=lambda buffer: buffer.name if buffer.observed else "")


def _slot(name: str, initial: Tensor) -> Slot:
    return Slot(name, elements.array(fresh_name(name), initial.element_type, initial.rank), initial)


class SymbolicMachine(CountingMachine):
    def __init__(
        self,
        inputs: Inputs,
        semantics: Semantics,
        is_source: bool,
        module: Op,
        budget: Budget,
        facts: Facts,
    ) -> None:
        super().__init__(inputs, semantics, is_source, module, budget, facts)
        self.notes: list[LoopNote] = []
        self.recurrences: list[Recurrence] = []
        """The loops that have no summary, inner ones first."""
        self.may_defer = not is_source
        self.hides_choices = False
        """Whether some loop's summary is missing, or shows just one of the source's orders."""
        self._frames: list[_Frame] = []

    def may_repeat(self, undecided_trips: int) -> bool:
        raise CannotSummarise("has no trip count that is known when it starts", self.op.location)

    def has_lane(self, mask: Mask, shape: Index) -> Term:
        lane = fresh_index(shape, "lane")
        return within(lane, shape) & mask(lane)

    def entry_state(self, buffer: Buffer) -> BufferState:
        return self._entry_state(buffer, len(self._frames))

    def _entry_state(self, buffer: Buffer, depth: int) -> BufferState:
        if depth <= buffer.depth:
            return BufferState(buffer.initial)
        frame = self._frames[depth - 1]
        if buffer not in frame.slots:
            outside = frame.outer.get(buffer) or self._entry_state(buffer, depth - 1)
            slot = _slot(buffer.name, outside.contents)
            frame.slots[buffer] = (
                slot,
                BufferState(_unknown(slot.array, slot.initial), outside.live),
            )
        return frame.slots[buffer][1]

    def _iteration(self, ranges: Sequence[Range], order: Order) -> tuple[Loop, Index] | None:
        names = [
            argument.name for region in self.op.regions[:1] for argument in region[0].arguments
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
        return Loop(self.op, variables, all_of(guards), order), tuple(point)

    def loop(
        self,
        ranges: Sequence[Range],
        carried: Sequence[Data],
        body: LoopBody,
        order: Order = Order.SEQUENTIAL,
    ) -> list[Data]:
        if self.on_trial:
            return list(map(unknown_like, carried))
        iteration = self._iteration(ranges, order)
        if iteration is None or (self.path & iteration[0].guard) is FALSE:
            return list(carried)
        self.spend(_WORK_PER_SUMMARY)
        loop, point = iteration
        shifted = any(not span.start.is_literal for span in ranges)
        if shifted and self.here.holds(~loop.guard, "a loop never runs"):
            return list(carried)
        self.hides_choices |= self.is_source and order is Order.ANY
        if not loop.variables and loop.guard is TRUE:
            return list(body(point, carried))
        names = [result.name for result in self.op.results] + ["a carried value"] * len(carried)
        slots = {
            position: _slot(names[position], _as_tensor(value))
            for position, value in enumerate(carried)
            if isinstance(value, Scalar | Tensor)
        }
        first_violation, effects, outer_accesses = (
            len(self.violations),
            len(self.effects),
            self.accesses,
        )
        recurrences = len(self.recurrences)
        watched = outer_accesses is not None or order is Order.PARALLEL
        self.accesses = [] if watched else None
        first_touch = len(self.interference.log)
        with self._scope(loop.variables, loop.guard), self._fresh_heap() as frame:
            self._run_body(lambda values: body(point, values), carried, slots)
            for buffer, (slot, entry) in frame.slots.items():
                final = self.heap.get(buffer, entry)
                if final.live is not entry.live:
                    raise CannotSummarise(f"frees {buffer.name}", loop.op.location)
                slot.new = None if final.contents is entry.contents else final.contents
        self.interference.in_any_order_since(first_touch)
        if len(self.effects) > effects:
            raise CannotSummarise("has calls or opaque ops in it", loop.op.location)

        every_slot = [*slots.values(), *(frame.slots[b][0] for b in _by_name(frame.slots))]
        # What an inner loop without a summary leaves looks the same in each iteration, and is not.
        steady = len(self.recurrences) == recurrences
        counted = len(ranges) == 1 and order is Order.SEQUENTIAL and steady
        finals = close_counters(every_slot, ranges[0], point[0]) if counted else {}
        try:
            if len(self.recurrences) > recurrences:
                raise self.recurrences[-1].obstacle
            summary = Summary(loop, every_slot, self.here, self.may_defer)
        except CannotSummarise as obstacle:
            if self._pure or outer_accesses is not None or order is Order.PARALLEL:
                raise
            finals |= self._keep_as_recurrence(
                loop, every_slot, obstacle, first_violation, recurrences
            )
        else:
            finals |= self._summarise(summary, first_violation, outer_accesses)
        for buffer, (slot, entry) in frame.slots.items():
            if slot in finals:
                self.heap[buffer] = BufferState(finals[slot], entry.live)
        return [
            _like(value, finals[slots[position]]) if slots.get(position) in finals else value
            for position, value in enumerate(carried)
        ]

    def _keep_as_recurrence(
        self,
        loop: Loop,
        slots: Sequence[Slot],
        obstacle: CannotSummarise,
        violations: int,
        inner: int,
    ) -> dict[Slot, Tensor]:
        """Leave the loop's states unknown. `violations` and `inner` count what came before it."""
        tracks = {slot: Track.of(slot) for slot in slots if slot.new is not None}
        self.recurrences.append(Recurrence(loop, self.path, tuple(tracks.values()), obstacle))
        resolve = unchanged_reads(slots)
        self.recurrences[inner:] = [each.map(resolve) for each in self.recurrences[inner:]]
        self.violations[violations:] = [
            violation.map(resolve) for violation in self.violations[violations:]
        ]
        self.hides_choices = True
        return {slot: _unknown(track.after, slot.initial) for slot, track in tracks.items()}

    def _summarise(
        self, summary: Summary, first_violation: int, outer_accesses: list[Access] | None
    ) -> dict[Slot, Tensor]:
        loop = summary.loop
        self.unknowns.update(summary.changed)
        self.violations[first_violation:] = [
            replace(
                violation.map(summary.at_iteration),
                condition=summary.at_iteration(violation.condition, True),
            )
            for violation in self.violations[first_violation:]
        ]
        for slot, clash in summary.clashes():
            reason = "an iteration may read an element of {} that an earlier one wrote"
            inside, condition = (*self.variables, *loop.variables), self.path & clash
            self.violations.append(
                Violation(
                    ViolationKind.APPROXIMATED, condition, loop.op, reason, (slot.name,), inside
                )
            )
        self._close_accesses(summary, outer_accesses)
        return {slot: self._summarised(slot, term) for slot, term in summary.results().items()}

    def _summarised(self, slot: Slot, element: Term) -> Tensor:
        self.notes.append(LoopNote(self.op, slot.name, slot.index, element))
        if not slot.index:
            return Tensor.splat((), Scalar.of(element))
        return self._named(slot.initial.shape, slot.index, element)

    @contextmanager
    def _fresh_heap(self) -> Iterator[_Frame]:
        frame = _Frame(self.heap)
        self._frames.append(frame)
        self.heap, self.loop_depth = {}, len(self._frames)
        try:
            yield frame
        finally:
            self._frames.pop()
            self.heap, self.loop_depth = frame.outer, len(self._frames)

    def _run_body(
        self,
        body: Callable[[Sequence[Data]], Sequence[Data]],
        carried: Sequence[Data],
        slots: dict[int, Slot],
    ) -> None:
        before = [
            _like(value, _unknown(slots[position].array, slots[position].initial))
            if position in slots
            else value
            for position, value in enumerate(carried)
        ]
        for position, (old, new) in enumerate(zip(before, body(before), strict=True)):
            if new is old:
                continue
            if not isinstance(new, Scalar | Tensor):
                raise CannotSummarise("carries a memref that changes", self.op.location)
            slot = slots[position]
            slot.new = _as_tensor(new)
            same_shape = same_index(slot.new.shape, slot.initial.shape)
            self.approximate_unless(same_shape, "a carried tensor changes its shape")

    def _close_accesses(self, summary: Summary, outer: list[Access] | None) -> None:
        """Look for races among the loop's accesses, and pass them on to the loop around it."""
        loop, resolve = summary.loop, summary.at_iteration
        accesses = [
            access.map(resolve)
            for access in dict.fromkeys(self.accesses or ())
            if access.buffer.depth <= self.loop_depth
        ]
        self.accesses = outer if outer is None else outer + accesses
        if loop.order is not Order.PARALLEL:
            return
        for write in (access for access in accesses if access.writes):
            private = write.variables[len(self.variables) :]
            apart = Substitution({variable: fresh_copy(variable) for variable in private})
            other = write.map(apart)
            distinct = ~same_index(loop.variables, [*map(apart, loop.variables)])
            for access in accesses:
                race = collision(other, access) & distinct & ~self.halted
                if not self.unknowns.isdisjoint(race.free) and not self.is_source:
                    raise CannotSummarise("has accesses that depend on its work", loop.op.location)
                if not (write.is_certain and access.is_certain):
                    self.open_if(race, MAY_RACE, is_usual=True)
                elif race is not FALSE:
                    reason = "two iterations race on element {} of {}"
                    details = (access.index, access.buffer.name)
                    variables = (*access.variables, *map(apart, private))
                    violation = Violation(
                        ViolationKind.UB, race, loop.op, reason, details, variables
                    )
                    self.violations.append(violation)


def _as_tensor(value: Scalar | Tensor) -> Tensor:
    return Tensor.splat((), value) if isinstance(value, Scalar) else value


def _like(model: Data, tensor: Tensor) -> Data:
    return tensor.at(()) if isinstance(model, Scalar) else tensor
