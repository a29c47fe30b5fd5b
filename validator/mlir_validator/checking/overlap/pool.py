"""Buffers at addresses of one memory, so that a run that unrolls sees exactly how they overlap."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from mlir_encodings.assumptions import NO_SELF_ALIASING
from mlir_encodings.dialects.shared.layouts import ADDRESSES, bytes_of, distance, spacing
from mlir_encodings.dialects.shared.nans import has_nan, note_stored_among_others
from mlir_encodings.ir import FloatType, IntegerType, ScalarType
from mlir_encodings.ir.types import holds_floats
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Machine, OutOfReach, Violation, ViolationKind
from mlir_encodings.machine.inputs import InputElement
from mlir_encodings.machine.storage import Storage, Write
from mlir_encodings.terms import FALSE, TRUE, Term, any_of, floats, integer, total
from mlir_encodings.values import Buffer, MemRef, Origin, Scalar, Tensor
from mlir_encodings.values.windows import Index, Window, same_index


def pool_name(cell: ScalarType) -> str:
    return f"{cell} memory"


def address_name(name: str) -> str:
    """Names the input that says where a buffer's first element is, counted in its elements."""
    return f"{name}.address"


def places_arguments(sizes: Iterable[str]) -> bool:
    """Whether an input with these names of sizes puts its arguments in the pool."""
    return any(name.endswith(".address") for name in sizes)


@dataclass(frozen=True)
class Overlap:
    """Which buffers share a memory, by what they are known as, and what its cells hold."""

    names: frozenset[str]
    cell: ScalarType

    @staticmethod
    def of(buffers: Iterable[Buffer]) -> Overlap:
        types = {each.known_as or each.name: each.initial.element_type for each in buffers}
        smallest = min(types.values(), key=bytes_of)
        is_plain = len(set(types.values())) == 1
        return Overlap(
            frozenset(types), smallest if is_plain else IntegerType(8 * bytes_of(smallest))
        )

    def __call__(self, m: Machine) -> Storage:
        return Pool(m, self)


def joined(cells: list[Scalar], type: ScalarType) -> Scalar:
    """The element whose bits these are, the least significant first."""
    if cells[0].type == type:
        return cells[0]
    bits = total(cell.unsigned * (1 << cell.width * n) for n, cell in enumerate(cells))
    poison = any_of(cell.poison for cell in cells)
    if isinstance(type, FloatType):
        return Scalar(type, floats.float_from_bits(bits, type), poison)
    return Scalar.wrapping(type, bits, poison)


def _part(value: Scalar, cell: ScalarType, position: int) -> Scalar:
    if value.type == cell:
        return value
    if isinstance(value.type, FloatType):
        value = Scalar.wrapping(
            IntegerType(value.width), floats.float_bits(value.value), value.poison
        )
    return Scalar.wrapping(cell, value.unsigned // (1 << cell.width * position), value.poison)


class Pool(Storage):
    """Keeps the buffers that may overlap in one memory, each at an address that is an input."""

    def __init__(self, m: Machine, overlap: Overlap) -> None:
        super().__init__(m)
        name, self._overlap = pool_name(overlap.cell), overlap
        self._pool = Buffer(name, m.inputs.tensor(name, overlap.cell, (integer(ADDRESSES),)))
        self._homes: dict[Buffer, MemRef] = {}
        """Each buffer with its address for an offset."""

    def is_shared(self, buffer: Buffer) -> bool:
        return buffer in self._homes

    def admit(self, memref: MemRef) -> None:
        m, buffer = self.m, memref.places[0].buffer
        if (name := buffer.known_as or buffer.name) not in self._overlap.names:
            return
        is_own, contents = buffer.observed is None, self.contents(buffer)
        if is_own and m.path is not TRUE:
            raise OutOfReach(
                "a buffer that may overlap another escapes on some paths", m.op.location
            )
        others = list(self._homes)
        self._homes[buffer] = replace(memref, offset=m.inputs.size(address_name(name)))
        if spacing(memref.shape, memref.strides) is not TRUE:
            m.for_each(memref.shape * 2, lambda points: self._keep_apart(buffer, points))
        for other in others:
            is_fresh = is_own or (buffer.is_distinct and buffer.origin is Origin.RETURNED)
            if is_fresh or not m.memory.interference.may_overlap(buffer, other):
                self._leave_out(self.meet_anywhere(buffer, other))
            is_held = isinstance(m, Machine) and other in m.outside.escapes
            is_unknown = other.known_as is None or not (other.observed or is_held)
            if is_unknown or buffer.is_distinct or max(buffer.alignment, other.alignment) > 1:
                m.doubt_if(self.meet_anywhere(buffer, other), "a promise may rule the overlap out")
            for view, whole in (buffer, other), (other, buffer):
                if whole.origin is Origin.GLOBAL or whole.observed is None:
                    self._leave_out(self._sticks_out(view, whole))
        if is_own:
            self.clobber(buffer, contents, TRUE)

    def _keep_apart(self, buffer: Buffer, points: Index) -> None:
        first, second = points[: len(points) // 2], points[len(points) // 2 :]
        self._leave_out(self.meet(buffer, first, buffer, second) & ~same_index(first, second))

    def _leave_out(self, condition: Term) -> None:
        """No input has the buffers so placed."""
        if self.m.is_source and condition is not FALSE:
            self.m.add_violation(
                Violation(ViolationKind.ASSUMED, condition, self.m.op, NO_SELF_ALIASING)
            )

    def _cells_each(self, buffer: Buffer) -> int:
        return bytes_of(buffer.initial.element_type) // bytes_of(self._overlap.cell)

    def cells(self, buffer: Buffer, index: Index) -> list[tuple[Buffer, Index]]:
        if (home := self._homes.get(buffer)) is None:
            return super().cells(buffer, index)
        count = self._cells_each(buffer)
        start = (home.offset + distance(index, home.strides)) * count
        return [(self._pool, (start + n,)) for n in range(count)]

    def _span(self, buffer: Buffer) -> list[Term]:
        return [edge * self._cells_each(buffer) for edge in self._homes[buffer].span]

    def _sticks_out(self, view: Buffer, allocation: Buffer) -> Term:
        (start, end), (first, last) = self._span(view), self._span(allocation)
        return self.meet_anywhere(view, allocation) & ((start < first) | (end > last))

    def meet_anywhere(self, first: Buffer, second: Buffer) -> Term:
        if first not in self._homes or second not in self._homes:
            return FALSE
        (start, end), (other_start, other_end) = self._span(first), self._span(second)
        return (start < other_end) & (other_start < end) & (start < end) & (other_start < other_end)

    def contents(self, buffer: Buffer) -> Tensor:
        if buffer not in self._homes:
            return super().contents(buffer)
        pool, type = super().contents(self._pool), buffer.initial.element_type

        def element(index: Index) -> Scalar:
            found = joined([pool.at(at) for _, at in self.cells(buffer, index)], type)
            if isinstance(found.origin, InputElement) and found.origin.name == self._pool.name:
                found = Scalar(type, found.value, found.poison)
                found.origin = InputElement(buffer.name, index)
            return found

        return Tensor(buffer.initial.shape, type, element)

    def write(self, buffer: Buffer, write: Write) -> None:
        if buffer not in self._homes:
            super().write(buffer, write)
            return
        source, cell, shape = write.source, self._overlap.cell, write.window.shape
        if source.element_type != cell and holds_floats(source.element_type):
            reason = "the bits of a NaN that is stored among other types are not fixed"
            self.m.for_each(shape, lambda at: self.m.doubt_if(has_nan(source.at(at)), reason))
            if self.m.has_constant_nans:
                self.m.for_each(
                    shape, lambda at: note_stored_among_others(self.m, source.at(at), write.guard)
                )
        for position in range(self._cells_each(buffer)):
            self._write_part(buffer, write, position)

    def _write_part(self, buffer: Buffer, write: Write, position: int) -> None:
        cell, shape = self._overlap.cell, write.window.shape
        window = Window(
            shape, lambda at: self.cells(buffer, write.window.forward(at))[position][1], None
        )
        part = Tensor(shape, cell, lambda at: _part(write.source.at(at), cell, position))
        super().write(self._pool, replace(write, window=window, source=part))

    def clobber(self, buffer: Buffer, contents: Tensor, guard: Term) -> None:
        if buffer in self._homes:
            self.write(buffer, Write(buffer.whole, contents, guard))
        else:
            super().clobber(buffer, contents, guard)
