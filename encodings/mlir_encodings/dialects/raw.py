"""Pointers that cross the boundary of a program, where no memref's type says what they point at.

Such a pointer is passed as the whole allocation that it is in, and an offset. If that cannot be
done, pointers are tokens, and the ops on them are unknown.
"""

from collections.abc import Sequence

from mlir_encodings.assumptions import SIZE_LIMIT, SMALL_SIZES
from mlir_encodings.dialects.llvm.memory.addresses import (
    address_of,
    is_multiple,
    note_whole_elements,
    start_of,
)
from mlir_encodings.dialects.llvm.memory.data_layout import I64, size_of
from mlir_encodings.dialects.llvm.memory.descriptors import allocation_of
from mlir_encodings.dialects.shared.even_steps import stepping
from mlir_encodings.dialects.shared.layouts import has_elements, strided_layout
from mlir_encodings.dialects.shared.support import WRITTEN_AS
from mlir_encodings.errors import Location
from mlir_encodings.ir import (
    I1,
    Attribute,
    IntegerType,
    MemRefType,
    Op,
    ScalarType,
    StridedLayout,
    Type,
    Value,
)
from mlir_encodings.ir.traits import (
    Accesses,
    Chooses,
    Forwards,
    Frees,
    GetsGlobal,
    Pure,
    Terminator,
    View,
)
from mlir_encodings.machine import Machine
from mlir_encodings.machine.control_flow import placeholder
from mlir_encodings.machine.escapes import is_own
from mlir_encodings.registry import declare, encodes
from mlir_encodings.terms import ONE, TRUE, ZERO, any_of, integer, ite, maximum, product
from mlir_encodings.values import Data, MemRef, Origin, Place, Scalar, choose
from mlir_encodings.values.pointers import Aim, Pointer, Summand, holds_pointers
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import reshaped, row_major_strides, within

_POSITION, _SIZE = IntegerType(50), IntegerType(49)
_PASS_ON = ("llvm.extractvalue", "llvm.insertvalue", "llvm.mlir.poison", "llvm.mlir.undef")
MARKS = ("llvm.align", "llvm.dereferenceable", "llvm.nonnull", "llvm.noundef")
"""The attributes that say where a pointer may point."""

declare("raw.pure", traits={Pure}, attributes=None)
declare("raw.op", traits={Frees}, attributes=None)


def looks_at_pointers(op: Op) -> bool:
    if op.name in _PASS_ON or op.regions or any(map(op.has, (Forwards, Terminator))):
        return False
    return any(holds_pointers(value.type) for value in (*op.operands, *op.results))


def on_tokens(op: Op) -> Op:
    """An op without a model, that is the same as another only if `op` is."""
    name = "raw.pure" if op.has(Pure) and not (op.has(GetsGlobal) or op.has(Chooses)) else "raw.op"
    attributes = {**op.attributes, WRITTEN_AS: op.name}
    return Op(name, op.operands, op.results, attributes, location=op.location)


def parts_of(element: ScalarType, is_incoming: bool) -> tuple[Type, ...]:
    """What stands for a pointer. One that goes out may be in no allocation, and tells so."""
    allocation = MemRefType((None,), element)
    return (allocation, _POSITION) if is_incoming else (allocation, I64, I1)


def joining(pointer: Value, parts: list[Value], marks: dict[str, Attribute], place: Location) -> Op:
    return Op("raw.pointer", tuple(parts), (pointer,), marks, location=place)


def splitting(pointer: Value, parts: list[Value], place: Location) -> Op:
    return Op("raw.pointee", (pointer,), tuple(parts), location=place)


@encodes("raw.pointer", attributes=MARKS, traits={View})
def pointer(m: Machine, op: Op, memref: MemRef, position: Scalar) -> Pointer:
    """Null is the address of an empty allocation."""
    allocation, unit = allocation_of(m, memref, True, 1, is_raw=True), size_of(memref.element_type)
    offset, poison = position.signed * unit, position.poison
    found = Pointer((Aim(allocation, offset, TRUE, (Summand((position.signed,), unit),)),))
    poison |= ~is_multiple(allocation.address + offset, op.attribute("llvm.align", int, 1))
    if "llvm.nonnull" in op.attributes:
        poison |= address_of(m, found, is_shown=False).eq(0)
    if size := op.attribute("llvm.dereferenceable", int, 0):
        note_whole_elements(m, allocation, integer(size))
        is_inside = (offset >= 0) & (offset + size <= allocation.extent[1])
        m.require(is_inside & ~poison, "a pointer is not dereferenceable")
    if "llvm.noundef" in op.attributes:
        m.require(~poison, "a value that is marked llvm.noundef is poison")
    return Pointer(found.aims, poison)


@encodes("raw.lend", traits={Accesses()})
def lend(m: Machine, op: Op, given: Pointer) -> None:
    """What it points at is the caller's, which a target may only read."""
    for allocation in filter(None, (aim.allocation for aim in given.aims)):
        allocation.buffer.writable = m.is_source


@encodes("raw.pointee")
def pointee(m: Machine, op: Op, given: Pointer) -> list[Data]:
    """The offset is in bytes, from the first element. What has been freed is poison."""
    whole = placeholder(m, op.results[0].type)
    assert isinstance(whole, MemRef)
    whole, offset, is_lost = m.memory.poisoned(whole, TRUE), ZERO, given.poison
    for aim in given.aims:
        if (allocation := aim.allocation) is None:
            offset = ite(aim.guard, aim.offset, offset)
            continue
        home, buffer = allocation.home, allocation.buffer
        if home.element_type != result_type(op) or home.offset is not ZERO:
            raise op.unsupported(f"of {buffer.name}, which a pointer goes out to,")
        count, gap = product(home.shape), aim.offset - start_of(m, allocation)
        size = count * size_of(home.element_type)
        is_all = size.eq(allocation.extent[1])
        if is_own(m, buffer) and buffer.origin is Origin.FRESH:
            buffer.byte_count = allocation.extent[1]
            m.doubt_if(aim.guard & ~(is_all & (gap >= 0)), "it rests on the padding of a buffer")
            is_covered = size + start_of(m, allocation) <= allocation.extent[1]
            m.approximate_unless(~aim.guard | is_covered, "a buffer may be cut short")
        is_live = aim.guard & m.memory.state(buffer).live & ~given.poison
        flat = (
            home.through(reshaped(home.shape, (count,)), ZERO, (ONE,)) if home.rank != 1 else home
        )
        whole, offset = choose(is_live, flat, whole), ite(aim.guard, gap, offset)
        is_lost |= aim.guard & ~is_live
        m.approximate_unless(
            ~aim.guard | is_live | given.poison, "a pointer to what is freed goes out"
        )
    is_in_one = any_of(aim.guard for aim in given.aims if aim.allocation)
    return [whole, Scalar.wrapping(I64, offset, is_lost), Scalar.boolean(is_in_one, is_lost)]


def parts_of_view(type: MemRefType) -> list[Type]:
    """A whole allocation, and then each size, offset and stride that `type` leaves open."""
    layout = strided_layout(type)
    open_parts = (layout.offset, *layout.strides).count(None) if layout else 0
    whole = MemRefType((None,), type.element, StridedLayout((1,), None), type.space)
    return [whole, *[_SIZE] * type.shape.count(None), *[_POSITION] * open_parts]


def viewing(memref: Value, parts: Sequence[Value], place: Location) -> Op:
    return Op("raw.view", tuple(parts), (memref,), location=place)


@encodes("raw.view", traits={View})
def view(m: Machine, op: Op, whole: MemRef, *numbers: Scalar) -> MemRef:
    """It starts in the allocation. It need not end there, which only adds inputs."""
    type, supply = op.results[0].type, iter(numbers)
    assert isinstance(type, MemRefType)
    m.require(~any_of(each.poison for each in numbers), "a part of a descriptor is poison")
    shape = tuple(maximum(next(supply).signed, 0) if n is None else integer(n) for n in type.shape)
    m.assume(product(shape) < SIZE_LIMIT, SMALL_SIZES)
    offset, strides = ZERO, row_major_strides(shape)
    if layout := strided_layout(type):
        parts = (layout.offset, *layout.strides)
        offset, *steps = (next(supply).signed if n is None else integer(n) for n in parts)
        strides = tuple(steps)
    [place] = whole.places
    place.buffer.is_all_there_is = True
    start = (offset - whole.offset,)
    m.assume(has_elements(shape).implies(within(start, whole.shape)), SMALL_SIZES)
    window = stepping(start, shape, [(stride,) for stride in strides])
    return MemRef(
        shape, whole.element_type, (Place(place.buffer, window, base=whole),), offset, strides
    )
