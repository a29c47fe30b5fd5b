"""Loading and storing one scalar or pointer, whatever the elements of its buffer are.

A buffer that holds pointers has *words*. From its lowest bit up, a word has a 64-bit number, a bit
for each of its bytes that is poison alone, and the number of a pointer that the run has stored. It
means nothing outside that run.
"""

from collections.abc import Iterator
from dataclasses import replace

from mlir_encodings.dialects.llvm.memory.addresses import (
    is_multiple,
    may_use_null,
    note_whole_elements,
    start_of,
)
from mlir_encodings.dialects.llvm.memory.data_layout import I64, WORD, size_of
from mlir_encodings.dialects.llvm.memory.indices import window_at
from mlir_encodings.dialects.llvm.memory.overflow import require_defined
from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.layouts import is_packed
from mlir_encodings.ir import ComplexType, FloatType, IntegerType, ScalarType
from mlir_encodings.machine import Machine
from mlir_encodings.terms import FALSE, ONE, TRUE, Term, any_of, integer, ite, total, wrap
from mlir_encodings.values import MemRef, Scalar, Tensor, choose
from mlir_encodings.values.pointers import Aim, Allocation, Pointer
from mlir_encodings.values.windows import Index

_NUMBERS, _HANDLES = 1 << 64, 1 << 72
_PUNNED = "memory may be read as another type than it holds"


def targets(m: Machine, pointer: Pointer, alignment: int = 1) -> Iterator[tuple[Aim, MemRef]]:
    """Each buffer that an access through `pointer` may reach, having checked the pointer."""
    require_defined(m, pointer)
    for aim in pointer.aims:
        with m.under(aim.guard):
            if (allocation := aim.allocation) is None:
                if not may_use_null(m.op):
                    m.require(aim.offset.ne(0), "the address is null")
                m.approximate_unless(FALSE, "an address may be in any allocation")
                continue
            buffer, reason = allocation.buffer, "the address is not aligned to {} bytes"
            is_current = m.variables[: len(buffer.iteration)] == buffer.iteration
            if buffer.depth > m.memory.loop_depth or not is_current:
                m.approximate_unless(FALSE, "a pointer outlives the iteration that made it")
                continue
            is_aligned = is_multiple(allocation.address + aim.offset, alignment)
            m.require(is_aligned, reason, alignment)
            if m.memory.storage.is_shared(buffer):
                _note_overlap(m, allocation, alignment)
        [place] = allocation.home.places
        yield aim, replace(allocation.home, places=(replace(place, guard=aim.guard),))


def _note_overlap(m: Machine, allocation: Allocation, alignment: int) -> None:
    """Buffers overlap by whole elements, wherever that puts them."""
    unit = size_of(allocation.home.element_type)
    if alignment > unit:
        m.doubt_if(TRUE, "alignment limits an overlap")
    if allocation.is_raw and alignment < unit:
        is_aligned = is_multiple(allocation.address, unit)
        m.approximate_unless(is_aligned, "buffers may overlap by a part of an element")


def after(pointer: Pointer, bytes: Term | int) -> Pointer:
    aims = (replace(aim, offset=wrap(aim.offset + bytes, 64)) for aim in pointer.aims)
    return replace(pointer, aims=tuple(aims))


def as_bits(m: Machine, value: Scalar) -> Scalar:
    """The integer that has the same bytes."""
    if value.type == WORD:
        m.approximate_unless(value.poison | (value.value < _HANDLES), _PUNNED)
        return Scalar.wrapping(I64, value.value, value.poison | (value.value >= _NUMBERS))
    type = IntegerType(8 * size_of(value.type))
    if is_packed(value.type):
        m.approximate_unless(FALSE, _PUNNED)
        return Scalar.poisoned(type)
    if isinstance(value.type, ComplexType):
        return _joined([as_bits(m, part) for part in value.parts])
    if isinstance(value.type, FloatType):
        return scalar_op(m, "arith.bitcast", value, type=type)
    return value if value.type == type else Scalar(type, value.value, value.poison)


def converted(m: Machine, value: Scalar, type: ScalarType) -> Scalar:
    """The value of `type` that has the same bytes."""
    if value.type == type:
        return value
    bits = as_bits(m, value)
    if type == WORD:
        return Scalar(WORD, bits.unsigned, bits.poison)
    if is_packed(type):
        m.approximate_unless(FALSE, _PUNNED)
        return Scalar.poisoned(type)
    if isinstance(type, FloatType):
        return scalar_op(m, "arith.bitcast", bits, type=type)
    return Scalar.wrapping(type, bits.value, bits.poison)


def _joined(parts: list[Scalar]) -> Scalar:
    width, poison = parts[0].width, any_of(part.poison for part in parts)
    bits = total(part.unsigned * (1 << width * at) for at, part in enumerate(parts))
    return Scalar.wrapping(IntegerType(width * len(parts)), bits, poison)


def _part(bits: Scalar, skipped: int, size: int) -> Scalar:
    return Scalar.wrapping(IntegerType(8 * size), bits.unsigned // (1 << 8 * skipped), bits.poison)


def _pieces(m: Machine, cell: Scalar, size: int) -> list[Scalar]:
    bits = as_bits(m, cell)
    pieces = [_part(bits, at, size) for at in range(0, bits.width // 8, size)]
    if cell.type != WORD:
        return pieces
    marks = (cell.value // (_NUMBERS << at) % (1 << size) for at in range(0, 8, size))
    return [
        Scalar(x.type, x.value, cell.poison | mark.ne(0))
        for x, mark in zip(pieces, marks, strict=True)
    ]


def _around(m: Machine, aim: Aim, size: int, unit: int) -> tuple[Aim, Term]:
    """The element that `size` bytes are a part of, and how far into it they start."""
    assert aim.allocation is not None
    note_whole_elements(m, aim.allocation, integer(size))
    skipped = (aim.offset - start_of(m, aim.allocation)) % unit
    m.approximate_unless((skipped % size).eq(0), _PUNNED)
    return replace(aim, offset=aim.offset - skipped), skipped


def _load(m: Machine, aim: Aim, home: MemRef, type: ScalarType) -> Scalar:
    size, unit = size_of(type), size_of(home.element_type)
    if size == unit:
        return converted(m, m.memory.element(home, window_at(m, aim).forward(())), type)
    if size > unit:
        cells = m.memory.read(home, window_at(m, aim, (integer(size // unit),), (ONE,)))
        parts = [as_bits(m, cells.at([integer(at)])) for at in range(size // unit)]
        return converted(m, _joined(parts), type)
    whole, skipped = _around(m, aim, size, unit)
    cell = _load(m, whole, home, home.element_type)
    if isinstance(cell.type, ComplexType) and cell.type.part == type:
        return choose(skipped.eq(0), *cell.parts)
    found, *others = _pieces(m, cell, size)
    for at, piece in enumerate(others, 1):
        found = choose(skipped.eq(at * size), piece, found)
    return converted(m, found, type)


def load_scalar(m: Machine, pointer: Pointer, type: ScalarType, alignment: int = 1) -> Scalar:
    result = None
    for aim, home in targets(m, pointer, alignment):
        with m.under(aim.guard):
            found = _load(m, aim, home, type)
        result = found if result is None else choose(aim.guard, found, result)
    return result or Scalar.poisoned(type)


def _store(m: Machine, aim: Aim, home: MemRef, value: Scalar) -> None:
    cell = home.element_type
    size, unit = size_of(value.type), size_of(cell)
    with m.under(aim.guard):
        if size > unit:
            shape, bits = (integer(size // unit),), as_bits(m, value)
            window = window_at(m, aim, shape, (ONE,), how="written")
            parts: dict[Index, Scalar] = {
                (integer(at // unit),): converted(m, _part(bits, at, unit), cell)
                for at in range(0, size, unit)
            }
            new = Tensor.listing(shape, cell, parts)
        else:
            if size < unit:
                aim, skipped = _around(m, aim, size, unit)
                value = _patched(m, _load(m, aim, home, cell), skipped, as_bits(m, value))
            window, new = (
                window_at(m, aim, how="written"),
                Tensor.splat((), converted(m, value, cell)),
            )
    m.memory.write(home, new, window)


def _patched(m: Machine, cell: Scalar, skipped: Term, bits: Scalar) -> Scalar:
    if m.memory.accesses is not None:
        m.approximate_unless(FALSE, "threads may write different parts of an element")
    size = bits.width // 8
    old = enumerate(_pieces(m, cell, size))
    pieces = [choose(skipped.eq(at * size), bits, piece) for at, piece in old]
    if cell.type != WORD:
        m.approximate_unless(cell.poison.eq(bits.poison), "only a part of an element may be poison")
        return _joined(pieces)
    marks = (
        ite(x.poison, 1, 0) * (_NUMBERS * ((1 << size) - 1) << at * size)
        for at, x in enumerate(pieces)
    )
    return Scalar(WORD, _joined(pieces).unsigned + total(marks))


def store_scalar(m: Machine, pointer: Pointer, value: Scalar, alignment: int = 1) -> None:
    for aim, home in targets(m, pointer, alignment):
        _store(m, aim, home, value)


def word_for(m: Machine, pointer: Pointer) -> Scalar:
    m.memory.stored_pointers.append((pointer, m.memory.loop_depth, m.variables))
    number = integer(len(m.memory.stored_pointers) * _HANDLES)
    for aim in (aim for aim in pointer.aims if aim.allocation is None):
        number = ite(aim.guard, wrap(aim.offset, 64, signed=False), number)
    return Scalar(WORD, number, pointer.poison)


def pointer_for(m: Machine, word: Scalar) -> Pointer:
    number, depth = word.value, m.memory.loop_depth
    found, is_known = Pointer.to(None, wrap(number, 64)), word.poison | (number < _NUMBERS)
    # In a loop, a word that this trip has not stored may be from any other.
    is_usable = number.is_literal or not (depth or m.variables)
    first, last = max(number.low // _HANDLES, 1), number.high // _HANDLES * is_usable
    for at, (stored, then, points) in enumerate(m.memory.stored_pointers[first - 1 : last], first):
        if then <= depth and m.variables[: len(points)] == points:
            found = choose(number.eq(at * _HANDLES), stored, found)
            is_known |= number.eq(at * _HANDLES)
    m.approximate_unless(is_known, "a loop may load a pointer that another trip has stored")
    return Pointer(found.aims, found.poison | word.poison)
