"""The second layer of the machine: buffers, and the control flow that has to merge them."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from mlir_encodings.ir import Op, ScalarType
from mlir_encodings.machine.cycles import Cycles
from mlir_encodings.machine.inputs import Inputs
from mlir_encodings.machine.interference import Interference
from mlir_encodings.machine.paths import Mask, Paths, Semantics
from mlir_encodings.machine.storage import Storage, Write
from mlir_encodings.origins import Moved
from mlir_encodings.terms import FALSE, TRUE, ZERO, Term, all_of, ite
from mlir_encodings.terms.elements import UNSPECIFIED
from mlir_encodings.values import Buffer, Data, MemRef, Origin, Place, Scalar, Tensor, choose
from mlir_encodings.values.windows import (
    Index,
    Window,
    row_major_strides,
    single,
    whole,
    within,
)


@dataclass(frozen=True)
class BufferState:
    contents: Tensor
    live: Term = TRUE


@dataclass(frozen=True)
class Access:
    """A read or a write of one element, kept while a loop is watched for races."""

    buffer: Buffer
    index: Index | None
    """None if a call makes it, anywhere in the buffer."""
    guard: Term
    writes: bool
    variables: tuple[Term, ...]
    is_certain: bool = True
    """If not, the op only may touch the element, so a race with it is no UB."""
    through: object = None
    """What the op reads it through, for an encoding that can rule some races out itself."""

    def map(self, change: Callable[[Term], Term]) -> Access:
        index = None if self.index is None else tuple(map(change, self.index))
        return replace(self, index=index, guard=change(self.guard))


_READ_ONLY = {Origin.ARGUMENT: "{} is written, and may be constant memory"}

Heap = dict[Buffer, BufferState]
LoopTest = Callable[[Sequence[Data]], tuple[Term, Sequence[Data]]]
LoopStep = Callable[[Sequence[Data]], Sequence[Data]]
Branch = Callable[[], Sequence[Data]]


def view_of(buffer: Buffer) -> MemRef:
    """The whole of `buffer`, in row-major layout."""
    shape = buffer.initial.shape
    place = Place(buffer, whole(shape))
    return MemRef(shape, buffer.initial.element_type, (place,), ZERO, row_major_strides(shape))


class Memory(Paths):
    def __init__(self, inputs: Inputs, semantics: Semantics, is_source: bool, module: Op) -> None:
        super().__init__(inputs, semantics, is_source, module)
        self.storage = Storage(self)
        self.interference = Interference(semantics.may_alias)
        self.writes: dict[Buffer, Term] = {}
        """When each of the caller's buffers is written, at some iteration."""
        self.overwritten: dict[int, Term] = {}
        """When the buffer of each tensor argument may be written, by its position."""
        self.layouts: dict[Buffer, MemRef] = {}
        """The whole of each buffer whose address code outside can have."""
        self.open_layouts: dict[str, Index] = {}
        """The shape of each buffer whose strides or offset are inputs."""
        self.allocated: list[Buffer] = []
        self.freed: set[Buffer] = set()
        self.heap: Heap = {}
        """The buffers whose state differs from `entry_state`."""
        self.externals: dict[str, Buffer] = {}
        self.pointers: dict[Buffer, list[Op]] = {}
        """The buffers whose address was taken, in order, each with the ops that took it."""
        self.accesses: list[Access] | None = None
        self._is_certain = True
        self._through: object = None
        self.moves: list[Moved] = []
        self.loop_depth = 0

    def unspecified(self, type: ScalarType, shape: Sequence[Term]) -> Tensor:
        """Arbitrary but fixed contents, different each time that the op runs."""
        name = f"{UNSPECIFIED} {'source' if self.is_source else 'target'} {self.ordinal()}"
        return self.inputs.tensor(name, type, shape, self.instance(name))

    def allocate(self, contents: Tensor, writable: bool = True, freeable: bool = False) -> MemRef:
        """A new buffer that the caller cannot see, unless it is returned."""
        name = f"the buffer from line {self.op.location.line}"
        buffer = Buffer(name, contents, None, writable, freeable, self.loop_depth)
        buffer.iteration = self.variables
        self.allocated += [buffer] * freeable
        return view_of(buffer)

    def poisoned(self, memref: MemRef, poison: Term) -> MemRef:
        """`memref`, or where `poison` holds, one that may be passed on but not accessed."""
        if poison is FALSE:
            return memref
        contents = Tensor.splat(memref.shape, Scalar.poisoned(memref.element_type))
        nowhere = Buffer("a poison memref", contents, depth=self.loop_depth, is_poison=True)
        self.heap[nowhere] = BufferState(contents, live=FALSE)
        return choose(poison, replace(memref, places=view_of(nowhere).places), memref)

    def as_tensor(self, memref: MemRef) -> Tensor:
        """As `read`, but that is no access of a poison memref, whose elements are all poison."""
        real = tuple(place for place in memref.places if not place.buffer.is_poison)
        nothing = Tensor.splat(memref.shape, Scalar.poisoned(memref.element_type))
        with self.accessing(is_certain=False):
            return choose(memref.poison, nothing, self.read(replace(memref, places=real)))

    def perhaps_aliased(self, tensor: Tensor, memref: MemRef, reason: str) -> MemRef:
        """One of the two is a copy of the other, though it may be an alias, and that may show.

        Gives the buffer to use for `tensor`.
        """
        self.open_if(TRUE, reason)
        return memref

    def admit(self, memref: MemRef) -> None:
        """Learn of a whole buffer whose address code outside can have, and of its layout."""
        self.layouts[memref.places[0].buffer] = memref
        self.storage.admit(memref)

    def entry_state(self, buffer: Buffer) -> BufferState:
        return BufferState(buffer.initial)

    def state(self, buffer: Buffer) -> BufferState:
        return self.heap.get(buffer) or self.entry_state(buffer)

    def free(self, memref: MemRef) -> None:
        self.require_effects_allowed()
        for place in memref.places:
            state = self.state(place.buffer)
            self.require(place.guard.implies(state.live), "the buffer is freed twice")
            if not place.buffer.freeable:
                self.require(~place.guard, "{} is not this function's to free", place.buffer.name)
            if self.accesses is not None and place.buffer.freeable:
                self._enter(place, place.window, None, writes=True)
            self.interference.touch(place.buffer, writes=True)
            self.freed.add(place.buffer)
            self.writes[place.buffer] = self.writes.get(place.buffer, FALSE) | (
                self.path & place.guard
            )
            self.end(place.buffer, place.guard)

    def end(self, buffer: Buffer, when: Term) -> None:
        """The lifetime of `buffer` is over."""
        if when is not FALSE:
            state = self.state(buffer)
            self.heap[buffer] = replace(state, live=state.live & ~when)

    @contextmanager
    def accessing(self, is_certain: bool, through: object = None) -> Iterator[None]:
        """Says what kind of `Access` those inside are."""
        outer = self._is_certain, self._through
        self._is_certain, self._through = is_certain, through
        try:
            yield
        finally:
            self._is_certain, self._through = outer

    def _enter(self, place: Place, window: Window, mask: Mask | None, writes: bool) -> None:
        """Check and log an access to `window` of a buffer."""
        buffer = place.buffer
        live, forbidden = self.state(buffer).live, writes and not buffer.writable
        self.interference.touch(buffer, writes)
        if live is TRUE and not forbidden and self.accesses is None:
            return

        def touch(point: Index) -> None:
            with self.under(place.guard & (mask(point) if mask else TRUE)):
                reason = "{} is accessed" if buffer.is_poison else "{} is used after it was freed"
                self.require(live, reason, buffer.name)
                if forbidden:
                    self.require(
                        FALSE, _READ_ONLY.get(buffer.origin, "{} is read-only"), buffer.name
                    )
                if self.accesses is not None and self.path is not FALSE:
                    kind = self.path, writes, self.variables, self._is_certain, self._through
                    cells = self.storage.cells(buffer, window.forward(point))
                    self.accesses += [Access(kept, index, *kind) for kept, index in cells]

        self.for_each(window.shape, touch) if window.shape else touch(())

    def read(self, memref: MemRef, window: Window | None = None) -> Tensor:
        """The present contents of `memref`, or of a window that the caller has checked."""
        result: Tensor | None = None
        for place in memref.places:
            part = place.window if window is None else window.inside(place.window)
            self._enter(place, part, None, writes=False)
            contents = self.storage.contents(place.buffer).through(part)
            result = contents if result is None else choose(place.guard, contents, result)
        shape = memref.shape if window is None else window.shape
        if result is None:
            return Tensor.splat(shape, Scalar.poisoned(memref.element_type))
        return result.with_shape(shape)

    def write(
        self,
        memref: MemRef,
        source: Tensor,
        window: Window | None = None,
        mask: Mask | None = None,
        any_order: bool = False,
    ) -> None:
        """Put `source` in `memref`, or in a window of it. The caller checks shapes and bounds.

        Of points that share an element the last one wins, or with `any_order` any one.
        """
        self.require_effects_allowed()
        for place in memref.places:
            part = place.window if window is None else window.inside(place.window)
            self._enter(place, part, mask, writes=True)
            if place.buffer.is_spaced is not TRUE:
                may_repeat = place.guard & ~place.buffer.is_spaced
                self.open_if(may_repeat, "a buffer that a call returned may overlap itself")
            if place.buffer.origin in (Origin.ARGUMENT, Origin.RETURNED):
                happens = all_of([self.path, place.guard, *(size > 0 for size in part.shape)])
                happens &= self.has_lane(mask, part.shape) if mask else TRUE
                if self.writes.get(place.buffer) is not TRUE:
                    self.writes[place.buffer] = self.writes.get(place.buffer, FALSE) | happens
            self.storage.write(place.buffer, Write(part, source, place.guard, mask, any_order))

    def has_lane(self, mask: Mask, shape: Index) -> Term:
        """It can hold if `mask` keeps some point. An engine may tell more."""
        return TRUE

    def moved(self, move: Moved) -> Scalar:
        """The moved value again, with an origin that a counterexample's story can tell."""
        self.moves.append(move)
        copy = Scalar.of(move.value.element)
        copy.origin = move
        return copy

    def require_in_bounds(self, index: Sequence[Term], shape: Sequence[Term]) -> None:
        self.require(within(index, shape), "the index {} is outside the shape {}", index, shape)

    def element(self, source: Tensor | MemRef, index: Sequence[Term]) -> Scalar:
        """One element of a tensor or a memref, at an index that the caller has checked."""
        if isinstance(source, Tensor):
            return source.at(index)
        if len(source.places) == 1 and self.accesses is None:
            [place] = source.places
            if self.state(place.buffer).live is TRUE:
                self.interference.touch(place.buffer, writes=False)
                return self.storage.contents(place.buffer).at(place.window.forward(tuple(index)))
        return self.read(source, single(index)).at(())

    def load(self, source: Tensor | MemRef, index: Sequence[Term]) -> Scalar:
        """One element of a tensor or a memref. Out of bounds is UB."""
        self.require_in_bounds(index, source.shape)
        return self.element(source, index)

    def store(self, memref: MemRef, index: Sequence[Term], value: Scalar) -> None:
        self.require_in_bounds(index, memref.shape)
        self.write(memref, Tensor.splat((), value), single(index))

    def branch(self, condition: Term, then: Branch, otherwise: Branch = tuple) -> list[Data]:
        """Run one side if `condition` is a literal. Else run both, and merge values and memory."""
        if (self.path & condition) is FALSE or (self.path & ~condition) is FALSE:
            return list(otherwise() if (self.path & condition) is FALSE else then())
        before = dict(self.heap)
        with self.under(condition):
            then_values = then()
        then_heap, self.heap = self.heap, before
        with self.under(~condition):
            else_values = otherwise()
        for buffer in [*then_heap, *(key for key in self.heap if key not in then_heap)]:
            first, second = then_heap.get(buffer) or self.entry_state(buffer), self.state(buffer)
            if first is not second:
                contents = choose(condition, first.contents, second.contents)
                self.heap[buffer] = BufferState(contents, ite(condition, first.live, second.live))
        return [choose(condition, a, b) for a, b in zip(then_values, else_values, strict=True)]

    def has_cycled(self, cycles: Cycles, place: Hashable, values: Sequence[Data]) -> bool:
        """Whether a loop was at `place` before, with the same `values` and the same memory."""
        buffers = tuple((buffer, state.live) for buffer, state in self.heap.items())
        contents = [state.contents for state in self.heap.values()]
        return cycles.is_back((place, buffers), [*values, *contents])

    def counted_loop(
        self, carried: Sequence[Data], test: LoopTest, body: LoopStep
    ) -> list[Data] | None:
        """As `while_loop`, if the engine has a better way than trip by trip. Else None."""
        return None

    def skipping(self, trips: int, carried: Sequence[Data], trip: LoopTest) -> Sequence[Data]:
        """After that many trips, an engine may take more in a faster way, and give their values.

        `trip` gives whether the loop goes on, and the values after one more trip if it does.
        """
        return carried

    def while_loop(
        self, carried: Sequence[Data], test: LoopTest, body: LoopStep, undecided_trips: int = 0
    ) -> list[Data]:
        """`test` gives a condition and values. If it holds they go to `body`, else are returned."""
        cycles = Cycles()

        def trip(before: Sequence[Data]) -> tuple[Term, Sequence[Data]]:
            runs, passed = test(before)
            with self.under(runs):
                return runs, body(passed)

        for trips in itertools.count():
            self.spend()
            carried = self.skipping(trips, carried, trip)
            is_back = self.has_cycled(cycles, None, carried)
            condition, values = test(carried)
            if is_back:
                self.require(FALSE, "the loop never ends")
                return list(values)
            if condition is not TRUE:
                break
            carried = body(values)

        def again() -> Sequence[Data]:
            if not self.may_repeat(undecided_trips):
                return values
            return self.while_loop(body(values), test, body, undecided_trips + 1)

        return self.branch(condition, again, lambda: values)
