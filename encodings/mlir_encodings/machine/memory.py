"""A run's buffers: their lifetimes, and the checks and the log of each access."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import field, replace
from typing import TYPE_CHECKING

from mlir_encodings.ir import Op, Type
from mlir_encodings.ir.traits import Accesses, Destinations
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine.interference import Interference
from mlir_encodings.machine.iteration import Mask
from mlir_encodings.machine.storage import Storage, Write
from mlir_encodings.machine.threads import Alike, Phase, Thread
from mlir_encodings.machine.transfers import Transfer
from mlir_encodings.terms import FALSE, TRUE, ZERO, Term, all_of, ite
from mlir_encodings.values import Buffer, MemRef, Origin, Place, Scalar, Tensor, choose
from mlir_encodings.values.pointers import Allocation, Pointer
from mlir_encodings.values.windows import (
    Index,
    Window,
    row_major_strides,
    single,
    whole,
    within,
)

if TYPE_CHECKING:
    from mlir_encodings.machine.interpreter import Machine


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
    op: Op | None = field(default=None, compare=False)
    thread: Thread | None = None
    phase: Phase | None = None

    def map(self, change: Callable[[Term], Term]) -> Access:
        index = None if self.index is None else tuple(map(change, self.index))
        phase = self.phase and Phase(change(self.phase.epoch), self.phase.part)
        thread = self.thread and self.thread.map(change)
        return replace(self, index=index, guard=change(self.guard), phase=phase, thread=thread)


ATOMICALLY = "atomically"
"""`through` of the accesses that commute, and never race with one another."""
_READ_ONLY = {Origin.ARGUMENT: "{} is written, and may be constant memory"}

Heap = dict[Buffer, BufferState]


def view_of(buffer: Buffer) -> MemRef:
    """The whole of `buffer`, in row-major layout."""
    shape = buffer.initial.shape
    place = Place(buffer, whole(shape))
    return MemRef(shape, buffer.initial.element_type, (place,), ZERO, row_major_strides(shape))


class Memory:
    def __init__(self, m: Machine) -> None:
        self._m = m
        self.storage = Storage(m)
        self.interference = Interference(m.semantics.may_alias)
        self.writes: dict[Buffer, Term] = {}
        """When each of the caller's buffers is written, at some iteration."""
        self.touched: set[tuple[str, Accesses]] = set()
        """Each way in which a buffer from outside is accessed, with its name."""
        self.overwritten: dict[int, Term] = {}
        """When the buffer of each tensor argument may be written, by its position."""
        self.layouts: dict[Buffer, MemRef] = {}
        """The whole of each buffer whose address code outside can have."""
        self.open_layouts: dict[str, Index] = {}
        """The shape of each buffer whose strides or offset are inputs."""
        self.allocated: list[Buffer] = []
        self.freed: set[Buffer] = set()
        self.on_device: set[Buffer] = set()
        """Those that only the threads of a kernel can reach."""
        self.perhaps_freed: dict[Buffer, Term] = {}
        """When an op without a model has freed each buffer that it was given."""
        self.heap: Heap = {}
        """The buffers whose state differs from `entry_state`."""
        self.externals: dict[str, Buffer] = {}
        self.pointers: dict[Buffer, list[Op]] = {}
        """The buffers whose address was taken, in order, each with the ops that took it."""
        self.accesses: list[Access] | None = None
        self._is_certain = True
        self._through: object = None
        self._alike: Mapping[Op, Term] = {}
        self.loop_depth = 0
        self.stack: list[Buffer] = []
        """The stack allocations of the open scopes, oldest first."""
        self.transfers: list[Transfer] = []
        """Those that may be in flight."""
        self.stored: list[tuple[Type, MemRef]] = []
        """The memrefs that were stored as elements, by their handles."""
        self.stored_pointers: list[tuple[Pointer, int, Index]] = []
        """Likewise, each with the depth and the points of the loops that were open."""
        self.allocations: dict[Buffer, Allocation] = {}
        """Of the buffers that there are pointers into."""
        self.starts: dict[Allocation, Term] = {}
        """The offset at which an untyped one has its buffer, once it is used."""
        self.spaces: dict[Allocation, set[Type]] = {}
        """The types of the pointers into each that were cast, to one another or to numbers."""
        self.addresses: dict[Allocation, Term] = {}
        """The addresses that were compared or shown, which keep clear of one another."""

    def allocate(self, contents: Tensor, writable: bool = True, freeable: bool = False) -> MemRef:
        """A new buffer that the caller cannot see, unless it is returned."""
        name = f"the buffer from line {self._m.op.location.line}"
        buffer = Buffer(name, contents, None, writable, freeable, self.loop_depth)
        buffer.iteration = self._m.variables
        self.allocated += [buffer] * freeable
        self.storage.begin(buffer)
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

    def admit(self, memref: MemRef) -> None:
        """Learn of a whole buffer whose address code outside can have, and of its layout."""
        self.layouts[memref.places[0].buffer] = memref
        self.storage.admit(memref)

    def state(self, buffer: Buffer) -> BufferState:
        return self.heap.get(buffer) or self._m.entry_state(buffer)

    def free(self, memref: MemRef) -> None:
        self._m.require_effects_allowed()
        for place in memref.places:
            state = self.state(place.buffer)
            live = state.live & ~self.perhaps_freed.get(place.buffer, FALSE)
            self._m.require(place.guard.implies(live), "the buffer is freed twice")
            if not place.buffer.freeable:
                self._m.require(
                    ~place.guard, "{} is not this function's to free", place.buffer.name
                )
            if self.accesses is not None and place.buffer.freeable:
                self._enter(place, place.window, None, writes=True)
            self.interference.touch(place.buffer, writes=True)
            self.freed.add(place.buffer)
            self.writes[place.buffer] = self.writes.get(place.buffer, FALSE) | (
                self._m.path & place.guard
            )
            self.end(place.buffer, place.guard)

    def end(self, buffer: Buffer, when: Term) -> None:
        """The lifetime of `buffer` is over."""
        if when is not FALSE:
            state = self.state(buffer)
            self.heap[buffer] = replace(state, live=state.live & ~when)
            self.storage.end(buffer, when)

    @contextmanager
    def accessing(self, is_certain: bool, through: object = None) -> Iterator[None]:
        """Says what kind of `Access` those inside are."""
        outer = self._is_certain, self._through
        self._is_certain, self._through = is_certain, through
        try:
            yield
        finally:
            self._is_certain, self._through = outer

    @contextmanager
    def storing_alike(self, stores: Mapping[Op, Term]) -> Iterator[None]:
        """Says which stores are `Alike`, and when each may be left to another thread.

        It is then only checked and logged, since a proof follows a cell best if one thread writes.
        """
        outer, self._alike = self._alike, stores
        try:
            yield
        finally:
            self._alike = outer

    @contextmanager
    def reaching_devices(self) -> Iterator[None]:
        """What runs inside may access any buffer, wherever it is."""
        hidden, self.on_device = self.on_device, set()
        try:
            yield
        finally:
            self.on_device = hidden

    def _touch(self, buffer: Buffer, writes: bool) -> None:
        self.interference.touch(buffer, writes)
        access = self._m.op.trait(Accesses)
        if buffer.origin is not Origin.FRESH and (access or self._m.op.has(Destinations)):
            is_atomic = access is not None and access.is_atomic
            self.touched.add((buffer.name, Accesses(not writes, writes, is_atomic=is_atomic)))

    def _enter(self, place: Place, window: Window, mask: Mask | None, writes: bool) -> None:
        """Check and log an access to `window` of a buffer."""
        buffer = place.buffer
        live, forbidden = self.state(buffer).live, writes and not buffer.writable
        if buffer in self.perhaps_freed:
            live &= ~self.perhaps_freed[buffer]
        self._touch(buffer, writes)
        if buffer in self.on_device and self._m.thread is None and self._is_certain:
            self._m.open_if(place.guard, "the host accesses memory that only a device may reach")
        for transfer in self.transfers:
            part = replace(place, window=window)
            transfer.check_access(self._m, part, mask, writes, self._is_certain)
        if live is TRUE and not (forbidden or buffer.is_all_there_is) and self.accesses is None:
            return

        def touch(point: Index) -> None:
            with self._m.under(place.guard & (mask(point) if mask else TRUE)):
                reason = "{} is accessed" if buffer.is_poison else "{} is used after it was freed"
                self._m.require(live, reason, buffer.name)
                if buffer.is_all_there_is:
                    is_inside = within(window.forward(point), buffer.initial.shape)
                    self._m.require(is_inside, "an access leaves {}", buffer.name)
                if forbidden:
                    self._m.require(
                        FALSE, _READ_ONLY.get(buffer.origin, "{} is read-only"), buffer.name
                    )
                if self.accesses is not None and self._m.path is not FALSE:
                    is_alike = writes and self._m.op in self._alike
                    through = Alike(self._m.op) if is_alike else self._through
                    kind = self._m.path, writes, self._m.variables, self._is_certain, through
                    cells = self.storage.cells(buffer, window.forward(point))
                    by = self._m.op, self._m.thread
                    self.accesses += [Access(kept, index, *kind, *by) for kept, index in cells]

        self._m.for_each(window.shape, touch) if window.shape else touch(())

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
        self._m.require_effects_allowed()
        for place in memref.places:
            part = place.window if window is None else window.inside(place.window)
            self._enter(place, part, mask, writes=True)
            if place.buffer.is_spaced is not TRUE:
                may_repeat = place.guard & ~place.buffer.is_spaced
                self._m.open_if(may_repeat, "a buffer that a call returned may overlap itself")
            if place.buffer.origin in (Origin.ARGUMENT, Origin.RETURNED):
                happens = all_of([self._m.path, place.guard, *(size > 0 for size in part.shape)])
                happens &= self._m.has_lane(mask, part.shape) if mask else TRUE
                if self.writes.get(place.buffer) is not TRUE:
                    self.writes[place.buffer] = self.writes.get(place.buffer, FALSE) | happens
            if (guard := place.guard & ~self._alike.get(self._m.op, FALSE)) is not FALSE:
                self.storage.write(place.buffer, Write(part, source, guard, mask, any_order))

    def element(self, source: Tensor | MemRef, index: Sequence[Term]) -> Scalar:
        """One element of a tensor or a memref, at an index that the caller has checked."""
        if isinstance(source, Tensor):
            return source.at(index)
        is_plain = self.accesses is None and not self.transfers and not self.on_device
        if len(source.places) == 1 and is_plain:
            [place] = source.places
            needs_check = place.buffer in self.perhaps_freed or place.buffer.is_all_there_is
            if self.state(place.buffer).live is TRUE and not needs_check:
                self._touch(place.buffer, writes=False)
                return self.storage.contents(place.buffer).at(place.window.forward(tuple(index)))
        return self.read(source, single(index)).at(())

    def external(self, name: str, make: Callable[[], Buffer]) -> Buffer:
        """A buffer that outlives the run, made on first use. Both programs must name it alike."""
        if name not in self.externals:
            buffer = self.externals[name] = make()
            if self._m.outside.has_called and buffer.observed and buffer.origin is Origin.FRESH:
                raise self._m.op.unsupported(f"on {name}, which an earlier call may have changed,")
        return self.externals[name]

    def merge(self, condition: Term, then: Heap) -> None:
        """Take the states in `then` where `condition` holds."""
        for buffer in [*then, *(key for key in self.heap if key not in then)]:
            first, second = then.get(buffer) or self._m.entry_state(buffer), self.state(buffer)
            if first is not second:
                contents = choose(condition, first.contents, second.contents)
                self.heap[buffer] = BufferState(contents, ite(condition, first.live, second.live))
