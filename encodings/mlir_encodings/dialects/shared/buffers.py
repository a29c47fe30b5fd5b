"""Making, copying and freeing buffers, for every dialect that does."""

import math
from collections.abc import Callable, Sequence
from itertools import chain, product

from mlir_encodings.dialects.shared.cells import HANDLE
from mlir_encodings.dialects.shared.layouts import (
    ADDRESSES,
    assume_countable,
    assume_in_memory,
    bytes_of,
    laid_out,
)
from mlir_encodings.dialects.shared.pointers import same_allocation
from mlir_encodings.ir import MemRefType, Type, VectorType
from mlir_encodings.machine import Machine
from mlir_encodings.terms import FALSE, TRUE, Term, boolean, integer
from mlir_encodings.values import Buffer, Data, MemRef, Origin, Place, Scalar, Tensor
from mlir_encodings.values.typing_rules import scalar_type, shape_of, with_lanes_as_axes
from mlir_encodings.values.windows import Index, row_major_strides, same_index


def require_sizes(m: Machine, shape: Sequence[Term]) -> None:
    for size in shape:
        m.require(size >= 0, "the size {} is negative", size)


def uninitialised(m: Machine, type: Type, dynamic_sizes: Sequence[Data]) -> Tensor:
    shape = shape_of(type, m.indices(dynamic_sizes, "a size"))
    if isinstance(type, MemRefType) and isinstance(type.element, VectorType):
        shape, type = shape + m.shape_of(type.element), with_lanes_as_axes(type)
    require_sizes(m, shape)
    if scalar_type(type) == HANDLE:
        return Tensor.splat(shape, Scalar.poisoned(HANDLE))
    return m.unspecified(scalar_type(type), shape)


def new_buffer(
    m: Machine, contents: Tensor, writable: bool = True, freeable: bool = True, symbols: Index = ()
) -> MemRef:
    """The result of the running op: a buffer of its type and alignment that holds `contents`."""
    least = math.prod(max(size.low, 0) for size in contents.shape)
    m.approximate_unless(boolean(least < ADDRESSES), "no address space has room for the buffer")
    memref = m.memory.allocate(contents, writable, freeable)
    memref.places[0].buffer.alignment = m.op.attribute("alignment", int, 1)
    memref = laid_out(m, memref, m.op.results[0].type, symbols)
    assume_in_memory(m, memref)
    assume_countable(m, math.prod(memref.shape, start=integer(bytes_of(memref.element_type))))
    return memref


def require_same_shape(m: Machine, source: Tensor | MemRef, target: Tensor | MemRef) -> None:
    same = same_index(source.shape, target.shape)
    m.require(same, "the shapes {} and {} differ", source.shape, target.shape)


def require_apart(m: Machine, first: MemRef, second: MemRef, reason: str, or_same: bool) -> None:
    """It is UB if the two share an element, unless `or_same` and at one index of both."""
    for ours, theirs in product(first.places, second.places):
        if m.memory.storage.may_overlap(ours.buffer, theirs.buffer):
            with m.under(ours.guard & theirs.guard):
                _require_places_apart(m, ours, theirs, reason, or_same)


def _require_places_apart(
    m: Machine, first: Place, second: Place, reason: str, or_same: bool
) -> None:
    rank = len(first.window.shape)
    locate = second.window.backward if first.buffer is second.buffer else None

    def check(points: Index) -> None:
        point, index = points[:rank], first.window.forward(points[:rank])
        if locate:
            hit, other = locate(index)
        else:
            other = points[rank:]
            hit = m.memory.storage.meet(
                first.buffer, index, second.buffer, second.window.forward(other)
            )
        m.require(~hit | (same_index(point, other) if or_same else FALSE), reason)

    m.for_each(first.window.shape + (() if locate else second.window.shape), check)


def whole_buffer(m: Machine, memref: MemRef) -> Buffer | None:
    """The buffer whose address code outside can have, if `memref` is certainly all of it."""
    if len(memref.places) != 1 or (layout := m.memory.layouts.get(memref.places[0].buffer)) is None:
        return None
    is_all = (memref.shape, memref.strides, memref.offset) == (
        layout.shape,
        layout.strides,
        layout.offset,
    )
    return memref.places[0].buffer if is_all else None


def note_apart(m: Machine, first: MemRef, second: MemRef, or_same: bool) -> None:
    """The running op has UB if these overlap, unless `or_same` and element for element."""
    buffers = [whole_buffer(m, first), whole_buffer(m, second)]
    names = frozenset(each.known_as for each in buffers if each and each.known_as)
    # A branch that is certain while buffers are apart need not be so once they overlap.
    is_outermost = len(m.calls) == 1 and m.op in m.calls[0].regions[0][0].ops
    always = is_outermost and m.halted is FALSE
    if len(names) == 2 and always and not or_same:
        m.memory.interference.apart.add(names)
    elif len(names) == 2 and always and first.element_type == second.element_type:
        dense = all(x.strides == row_major_strides(x.shape) for x in (first, second))
        m.memory.interference.apart_or_same.update([names] * dense)


def copy_into(m: Machine, source: Tensor | MemRef, target: MemRef) -> None:
    """As with `memcpy`, the two may be the same elements, but must not overlap otherwise."""
    require_same_shape(m, source, target)
    mark = len(m.memory.interference.log)
    if isinstance(source, MemRef):
        if m.memory.storage.copies(source, target):
            return
        require_apart(m, source, target, "a copy overlaps its own source", or_same=True)
        note_apart(m, source, target, or_same=True)
        source = m.memory.read(source)
    m.memory.write(target, source)
    if not m.is_source:
        m.memory.interference.in_any_order_since(mark)


def release(m: Machine, memref: MemRef, allocator: str = "") -> None:
    for place in memref.places:
        buffer = place.buffer
        if buffer.allocator != allocator and buffer.origin is Origin.FRESH and buffer.freeable:
            m.require(~place.guard, "{} is from another allocator", buffer.name)
        if place.is_part:
            m.require(~place.guard, "{} is freed through a subview", buffer.name)
        if not m.is_source and buffer.origin is Origin.RETURNED and not buffer.is_distinct:
            m.open_if(place.guard, "a buffer that a call returned may not be the caller's to free")
        if not m.is_source and buffer.origin is Origin.COPY_OR_ALIAS and buffer.is_lent:
            m.open_if(place.guard, "the buffer of a tensor may not be the function's to free")
    m.memory.free(memref)
    for place in memref.places:
        _end_its_views(m, place.buffer, place.guard)


def _end_its_views(m: Machine, buffer: Buffer, when: Term) -> None:
    for other in (
        other for other in m.memory.layouts if other is not buffer and buffer in m.memory.layouts
    ):
        ends = when & (
            same_allocation(m, buffer, other) | m.memory.storage.meet_anywhere(buffer, other)
        )
        m.doubt_if(ends & boolean(other.origin is Origin.GLOBAL), "a global cannot be freed")
        m.memory.end(other, ends)


def in_stack_scope(m: Machine, run: Callable[[], list[Data]]) -> list[Data]:
    """The results of `run`, after which the stack allocations that it made are gone."""
    mark = len(m.memory.stack)
    results = run()
    ended = set(m.memory.stack[mark:])
    del m.memory.stack[mark:]
    returned = [at.buffer for each in results if isinstance(each, MemRef) for at in each.places]
    known = returned, m.outside.escapes, m.memory.layouts, m.memory.allocations
    for buffer in dict.fromkeys(filter(ended.__contains__, chain(*known) if ended else ())):
        end_on_stack(m, buffer)
    return results


def end_on_stack(m: Machine, buffer: Buffer) -> None:
    m.memory.interference.touch(buffer, writes=True)
    m.memory.end(buffer, TRUE)
    _end_its_views(m, buffer, TRUE)
