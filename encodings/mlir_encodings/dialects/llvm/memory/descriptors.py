"""Between memrefs and what they are lowered to: descriptors, or bare pointers."""

import math
from collections.abc import Sequence
from dataclasses import replace

from mlir_encodings.dialects.llvm.memory.addresses import new_address, start_of
from mlir_encodings.dialects.llvm.memory.cells import after, targets
from mlir_encodings.dialects.llvm.memory.data_layout import alignment_of, size_of
from mlir_encodings.dialects.llvm.memory.indices import window_at
from mlir_encodings.dialects.memref.addresses import is_only_address
from mlir_encodings.dialects.shared.buffers import require_sizes
from mlir_encodings.dialects.shared.layouts import as_typed, cast_to, distance, has_elements
from mlir_encodings.ir import IntegerType, MemRefType, ScalarType
from mlir_encodings.machine import Machine
from mlir_encodings.machine.control_flow import placeholder
from mlir_encodings.machine.escapes import is_own
from mlir_encodings.machine.memory import view_of
from mlir_encodings.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    any_of,
    boolean,
    integer,
    maximum,
    minimum,
    product,
    wrap,
)
from mlir_encodings.values import Buffer, Data, MemRef, Origin, Place, Scalar
from mlir_encodings.values.aggregates import Aggregate, leaves
from mlir_encodings.values.pointers import Aim, Allocation, Pointer, as_pointer
from mlir_encodings.values.typing_rules import lanes_of, scalar_type, with_lanes_as_axes
from mlir_encodings.values.windows import Index, row_major_strides, single

_PADDING = IntegerType(12)
_NO_ADDRESS = 0xDEADBEEF
"""What the descriptor of a global has for a pointer to free."""


def _is_freed_by_someone(buffer: Buffer) -> bool:
    """The caller frees the buffer of a tensor."""
    return buffer.freeable or buffer.origin is Origin.BORROWED


def allocation_of(
    m: Machine, home: MemRef, is_bare: bool, natural: int, is_raw: bool = False
) -> Allocation:
    """Of a buffer that no pointer has made. Its base is `natural`ly aligned, at least."""
    buffer = home.places[0].buffer
    if buffer not in m.memory.allocations:
        unit, (low, high) = size_of(home.element_type), home.span
        if home.strides == row_major_strides(home.shape):
            low, high = home.offset, home.offset + product(home.shape)
        extent = minimum(low, 0) * unit, (high if home.offset is ZERO else maximum(high, 0)) * unit
        address = new_address(m, buffer, natural if is_raw else max(buffer.alignment, natural))
        allocation = Allocation(home, extent, *address, is_raw=is_raw)
        is_unpadded = is_bare or (is_own(m, buffer) and buffer.alignment == 1)
        if _is_freed_by_someone(buffer) and not is_unpadded:
            name = "a new buffer" if buffer.origin is Origin.FRESH else buffer.name
            allocation.freed_at = -m.inputs.element(f"the padding of {name}", _PADDING, ()).unsigned
        m.memory.allocations[buffer] = allocation
    return m.memory.allocations[buffer]


def _base(m: Machine, memref: MemRef, place: Place, is_bare: bool, lanes: int) -> Aim:
    """Where the aligned pointer of `memref` points, at one of its places."""
    base, buffer = memref.base_at(place), place.buffer
    known, is_part = m.memory.allocations.get(buffer), base.places[0].is_part
    home = (
        known.home if known else m.memory.layouts.get(buffer, view_of(buffer) if is_part else base)
    )
    home = replace(home, places=view_of(buffer).places)
    allocation = allocation_of(m, home, is_bare, lanes * size_of(home.element_type))
    offset = start_of(m, allocation)
    if is_part:
        first = distance(base.places[0].window.forward((ZERO,) * base.rank), home.strides)
        offset += (home.offset + first - base.offset) * size_of(home.element_type)
    return Aim(allocation, offset, place.guard)


def pointer_to(
    m: Machine, memref: MemRef, type: MemRefType | None = None, is_bare: bool = True
) -> Pointer:
    """Its aligned pointer."""
    pointer = Pointer.poisoned()
    for place in memref.places:
        if not place.buffer.is_poison:
            aim = _base(m, memref, place, is_bare, _aligned_lanes(m, type) if type else 1)
            own = Pointer.to(aim.allocation, aim.offset)
            pointer = own if place.guard is TRUE else own.chosen(place.guard, pointer)
    return pointer


def _lane_count(m: Machine, type: MemRefType) -> int:
    lanes = lanes_of(type)
    count = math.prod(size or 0 for size in lanes)
    if lanes and size_of(type.element) != count * size_of(scalar_type(type.element)):
        raise m.op.unsupported(f"of a {type}, whose vectors are padded or packed,")
    return count


def _aligned_lanes(m: Machine, type: MemRefType) -> int:
    """A vector of several axes is lowered to an array, which is aligned as one row is."""
    return min(_lane_count(m, type), *(size or 0 for size in lanes_of(type)[-1:] or (1,)))


def descriptor_of(m: Machine, memref: MemRef, type: MemRefType, index: ScalarType) -> Aggregate:
    aligned, rank, lanes = pointer_to(m, memref, type, False), len(type.shape), _lane_count(m, type)
    aims = [
        Aim(None, integer(_NO_ADDRESS), x.guard)
        if x.allocation is None
        or x.allocation.buffer.origin in (Origin.GLOBAL, Origin.HIDDEN_GLOBAL)
        else Aim(x.allocation, x.allocation.freed_at, x.guard)
        for x in aligned.aims
    ]

    def numbers(terms: Sequence[Term]) -> Aggregate:
        return Aggregate(tuple(Scalar.wrapping(index, x, aligned.poison) for x in terms))

    sizes, strides = memref.shape[:rank], [step // lanes for step in memref.strides[:rank]]
    [offset] = numbers([memref.offset // lanes]).fields
    arrays = (numbers(sizes), numbers(strides)) if rank else ()
    return Aggregate((Pointer(tuple(aims), aligned.poison), aligned, offset, *arrays))


def _own_base(m: Machine, aim: Aim) -> MemRef:
    """The memref whose base pointer is at `aim`: the whole buffer, or a view of a part."""
    assert aim.allocation is not None
    home, unit = aim.allocation.home, size_of(aim.allocation.home.element_type)
    if (shift := wrap(aim.offset - start_of(m, aim.allocation), 64)) is ZERO:
        return home
    first = (*[ZERO] * (home.rank - 1), shift // unit) if home.rank else ()
    place = Place(aim.allocation.buffer, single(first), is_part=True, is_only_address=True)
    return MemRef((), home.element_type, (place,), ZERO, ())


def view_at(
    m: Machine,
    base: Pointer,
    element: ScalarType,
    offset: Term,
    shape: Index,
    strides: Index,
    how: str,
    alignment: int = 1,
) -> MemRef:
    """The elements at `offset` and `strides` from `base`. For `how`, see `window_at`."""
    unit, places = size_of(element), []
    with m.under(FALSE):
        found = list(targets(m, base))
    with m.under(has_elements(shape) & ~base.poison):
        list(targets(m, Pointer(base.aims), alignment))
    for aim, home in found:
        assert aim.allocation is not None
        if home.element_type != element:
            m.approximate_unless(~aim.guard, "a buffer may be viewed as another type than it holds")
            continue
        [first], own = after(Pointer((aim,)), offset * unit).aims, _own_base(m, aim)
        is_address = how in ("handed out", "viewed") and is_only_address(m, own)
        with m.under(FALSE if is_address else aim.guard & ~base.poison):
            window = window_at(m, first, shape, strides, how=how)
        guard = aim.guard & ~base.poison
        places.append(Place(aim.allocation.buffer, window, guard, own, is_only_address=is_address))
    return MemRef(shape, element, tuple(places), offset, strides)


def memref_from(m: Machine, lowered: Data, type: MemRefType, is_handed_out: bool) -> MemRef:
    """A target that hands out a descriptor answers for it. Inside, one need not be whole."""
    held, lanes = with_lanes_as_axes(type), _lane_count(m, type)
    is_binding = is_handed_out and not m.is_source
    inner = tuple(integer(size or 0) for size in lanes_of(type))
    if isinstance(lowered, Pointer):
        if None in type.shape:
            raise m.op.unsupported(f"from a bare pointer to a {type}")
        allocated = aligned = lowered
        like = placeholder(m, type)
        assert isinstance(like, MemRef)
        like = as_typed(like, type)
        offset, shape, strides, poison = like.offset, like.shape, like.strides, aligned.poison
    else:
        first, second, *fields = leaves(lowered)
        allocated, aligned = as_pointer(first), as_pointer(second)
        numbers = [x for x in fields if isinstance(x, Scalar)]
        poison = aligned.poison | any_of(each.poison for each in numbers)
        offset, *rest = (number.signed for number in numbers)
        rank = len(type.shape)
        offset, shape = offset * lanes, (*rest[:rank], *inner)
        strides = (*(step * lanes for step in rest[rank:]), *row_major_strides(inner))
        if not is_binding or (m.prefers_guesses and poison is not TRUE):
            m.approximate_unless(poison.eq(aligned.poison), "a part of a descriptor may be poison")
            poison = aligned.poison
    with m.under(~poison):
        require_sizes(m, shape)
        how = "handed out" if is_binding else "viewed"
        base, element = Pointer(aligned.aims, poison), scalar_type(held)
        alignment = _aligned_lanes(m, type) * alignment_of(element)
        view = view_at(m, base, element, offset, shape, strides, how, alignment)
        for aim in aligned.aims:
            _check_owner(m, aim, allocated, is_binding)
        for place in view.places:
            if place.base and place.base.places[0].is_part:
                home = m.memory.allocations[place.buffer].home
                is_dense = home.offset is ZERO and home.strides == row_major_strides(home.shape)
                is_plain = boolean(is_dense and home.rank > 0)
                m.approximate_unless(place.guard.implies(is_plain), "a base pointer may have moved")
        view = cast_to(m, view, type)
    return m.memory.poisoned(view, poison)


def _check_owner(m: Machine, aim: Aim, allocated: Pointer, is_binding: bool) -> None:
    """Whoever has a descriptor frees its buffer by the first pointer."""
    allocation = aim.allocation
    if allocation is None:
        m.approximate_unless(~aim.guard, "a descriptor may be of no allocation")
    elif _is_freed_by_someone(allocation.buffer):
        same = (x for x in allocated.aims if x.allocation is allocation)
        is_right = any_of(x.guard & wrap(x.offset - allocation.freed_at, 64).eq(0) for x in same)
        is_right = aim.guard.implies(is_right & ~allocated.poison)
        reason = "a descriptor lacks the pointer that its buffer is freed by"
        m.require(is_right, reason) if is_binding else m.approximate_unless(is_right, reason)
