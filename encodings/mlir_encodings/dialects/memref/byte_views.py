"""Views of a buffer of bytes. Bytes are never taken apart into other elements, or put together."""

import math
from dataclasses import replace

from mlir_encodings.dialects.shared.buffers import new_buffer, require_sizes
from mlir_encodings.dialects.shared.layouts import bytes_of
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import View
from mlir_encodings.ir.uses import block_of, users
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE, ZERO, Term, product
from mlir_encodings.values import MemRef, Scalar
from mlir_encodings.values.typing_rules import result_type, shape_of
from mlir_encodings.values.windows import Index, reshaped, row_major_strides, sliced, within


def _is_only_view(function: Op, op: Op) -> bool:
    """Whether the bytes are allocated just for this view, and are otherwise only freed."""
    first, *others = users(function, op.operands[0])
    allocated = any(
        each.name in ("memref.alloc", "memref.alloca") and op.operands[0] in each.results
        for each in block_of(function, op).ops
    )
    return allocated and first is op and all(other.name == "memref.dealloc" for other in others)


def _own_buffer(m: Machine, op: Op, source: MemRef, start: Term, shape: Index) -> MemRef:
    """A buffer of the view's element type, which lives as long as the bytes do."""
    [place] = source.places
    on_heap = place.buffer.freeable
    typed = new_buffer(m, m.unspecified(result_type(op), shape), freeable=on_heap)
    shift = 1 if start.constant is None else start.constant
    typed.places[0].buffer.alignment = math.gcd(place.buffer.alignment, shift)
    if not on_heap:
        m.memory.stack.append(typed.places[0].buffer)
    m.values[op.operands[0]] = replace(source, places=(place, *typed.places))
    return replace(typed, places=(replace(typed.places[0], is_part=True),))


@encodes("memref.view", traits={View})
def view(m: Machine, op: Op, source: MemRef, shift: Scalar, *sizes: Scalar) -> MemRef:
    element = result_type(op)
    if element != source.element_type and not _is_only_view(m.calls[-1], op):
        raise op.unsupported("of bytes that something else may read or write")
    shape, start = shape_of(op.results[0].type, m.indices(sizes, "a size")), m.index(shift)
    require_sizes(m, shape)
    count = product(shape) * bytes_of(element)
    inside = count.eq(0) | within((start, start + count - 1), source.shape * 2)
    m.require(inside, "a view of {} bytes at {} is outside {}", count, start, source.shape)
    if element != source.element_type:
        is_misaligned = (start % bytes_of(element)).ne(0) & count.ne(0)
        m.open_if(is_misaligned, "the elements of a view are not aligned")
        return _own_buffer(m, op, source, start, shape)
    window = reshaped((count,), shape).inside(sliced((start,), (count,), (ONE,)))
    # The view has a base pointer of its own, at which its offset is zero.
    places = tuple(
        replace(place, window=window.inside(place.window), base=None, is_part=True)
        for place in source.places
    )
    return MemRef(shape, element, places, ZERO, row_major_strides(shape))
