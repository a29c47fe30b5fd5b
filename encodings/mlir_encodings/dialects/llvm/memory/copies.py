"""Copying and filling many bytes at once."""

from mlir_encodings.dialects.llvm.memory.addresses import is_multiple
from mlir_encodings.dialects.llvm.memory.allocating import size_in
from mlir_encodings.dialects.llvm.memory.cells import converted
from mlir_encodings.dialects.llvm.memory.data_layout import size_of
from mlir_encodings.dialects.llvm.memory.descriptors import view_at
from mlir_encodings.dialects.shared.buffers import copy_into
from mlir_encodings.dialects.shared.layouts import guess_index
from mlir_encodings.ir import IntegerType, Op
from mlir_encodings.ir.traits import Destinations
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ZERO, Term, product
from mlir_encodings.values import MemRef, Scalar, Tensor
from mlir_encodings.values.pointers import Pointer
from mlir_encodings.values.windows import Index, row_major_strides

_WRITES_FIRST = Destinations(lambda op: op.operands[:1], is_read=False)


def _homes(*pointers: Pointer) -> list[MemRef]:
    return [aim.allocation.home for each in pointers for aim in each.aims if aim.allocation]


def _rows(count: Term, home: MemRef) -> Index:
    """`count` elements, as whole rows of `home` as far as they divide into those."""
    for axis in range(1, home.rank):
        row = product(home.shape[axis:])
        [rows] = guess_index(count, [ZERO], [row])
        if rows * row is count:
            return (rows, *home.shape[axis:])
    return (count,)


def _stretches(m: Machine, op: Op, length: Scalar, *pointers: Pointer) -> list[MemRef]:
    """The `length` bytes at each pointer, the first of which are written."""
    if op.attribute("isVolatile", int, 0):
        raise op.unsupported("of volatile memory")
    size, homes = size_in(m, length), _homes(*pointers)
    for pointer in pointers:
        m.require(~pointer.poison | size.eq(0), "the address is poison")
        # Each byte is checked too, but this tells a proof that no offset wraps.
        for aim in pointer.aims if m.is_source else ():
            if aim.allocation:
                low, high = aim.allocation.extent
                is_inside = (aim.offset >= low) & (aim.offset + size <= high)
                reason, name = "{} bytes do not fit in {}", aim.allocation.buffer.name
                m.require(aim.guard.implies(size.eq(0) | is_inside), reason, size, name)
    element = homes[0].element_type if homes else IntegerType(8)
    m.approximate_unless(is_multiple(size, size_of(element)), "a part of an element may be copied")
    count = size // size_of(element)
    shape = max((_rows(count, home) for home in homes), key=len, default=(count,))
    if shape[0].low < 0:
        m.approximate_unless(shape[0] >= 0, "a size may be negative")
    return [
        view_at(m, pointer, element, ZERO, shape, row_major_strides(shape), how)
        for pointer, how in zip(pointers, ("written", "read"), strict=False)
    ]


@encodes("llvm.intr.memcpy", attributes={"isVolatile"}, traits={_WRITES_FIRST})
def memcpy(m: Machine, op: Op, target: Pointer, source: Pointer, length: Scalar) -> None:
    to, given = _stretches(m, op, length, target, source)
    copy_into(m, given, to)


@encodes("llvm.intr.memmove", attributes={"isVolatile"}, traits={_WRITES_FIRST})
def memmove(m: Machine, op: Op, target: Pointer, source: Pointer, length: Scalar) -> None:
    to, given = _stretches(m, op, length, target, source)
    m.memory.write(to, m.memory.read(given))


@encodes("llvm.intr.memset", attributes={"isVolatile"}, traits={_WRITES_FIRST})
def memset(m: Machine, op: Op, target: Pointer, byte: Scalar, length: Scalar) -> None:
    [to] = _stretches(m, op, length, target)
    size = size_of(to.element_type)
    repeated = byte.unsigned * int.from_bytes(b"\1" * size)
    bits = Scalar.wrapping(IntegerType(8 * size), repeated, byte.poison)
    m.memory.write(to, Tensor.splat(to.shape, converted(m, bits, to.element_type)))
