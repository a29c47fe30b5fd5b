"""Views of a buffer of bytes. Bytes are never taken apart into other elements, or put together."""

import math
from dataclasses import replace
from itertools import combinations

from mlir_encodings.dialects.shared.buffer_uses import uses_of
from mlir_encodings.dialects.shared.buffers import require_sizes
from mlir_encodings.dialects.shared.layouts import bytes_of
from mlir_encodings.ir import Op, Type, Value
from mlir_encodings.ir.traits import Constant, View
from mlir_encodings.ir.types import fixed_shape
from mlir_encodings.ir.uses import block_of, users
from mlir_encodings.machine import Machine
from mlir_encodings.machine.memory import view_of
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE, ZERO, Term, product
from mlir_encodings.values import Buffer, MemRef, Place, Scalar, Tensor
from mlir_encodings.values.typing_rules import result_type, scalar_type, shape_of, shaped_type
from mlir_encodings.values.windows import Index, reshaped, row_major_strides, sliced, within


def _is_only_view(function: Op, op: Op) -> bool:
    """Whether the bytes are allocated just for this view, and are otherwise only freed."""
    first, *others = users(function, op.operands[0])
    allocated = any(
        each.name in ("memref.alloc", "memref.alloca") and op.operands[0] in each.results
        for each in block_of(function, op).ops
    )
    return allocated and first is op and all(other.name == "memref.dealloc" for other in others)


def _holds(place: Place, element: Type) -> bool:
    return place.buffer.initial.element_type == element


def _typed_place(m: Machine, bytes: Buffer, contents: Tensor, shift: int = 0) -> Place:
    """A buffer for what lies `shift` into `bytes`, which lives as long as they do."""
    [place] = m.memory.allocate(contents, freeable=bytes.freeable).places
    place.buffer.alignment = math.gcd(bytes.alignment, shift)
    if not bytes.freeable:
        m.memory.stack.append(place.buffer)
    return place


def _own_buffer(m: Machine, op: Op, source: MemRef, start: Term, shape: Index) -> MemRef:
    """The only view has a buffer of its own shape."""
    [place], contents = source.places, m.unspecified(result_type(op), shape)
    typed = _typed_place(m, place.buffer, contents, 1 if start.constant is None else start.constant)
    m.values[op.operands[0]] = replace(source, places=(place, typed))
    return replace(view_of(typed.buffer), places=(replace(typed, is_part=True),))


def viewed_types(function: Op, bytes: Value) -> set[Type] | None:
    """The element types of the views of `bytes`. None if it is not just viewed and freed."""
    uses = [op for op in users(function, bytes) if op.name != "memref.dealloc"]
    if any(op.name != "memref.view" for op in uses):
        return None
    return {shaped_type(op.results[0].type).element for op in uses}


def with_typed_buffers(m: Machine, op: Op, memref: MemRef) -> MemRef:
    """New bytes that have several views get a buffer for each element type of those."""
    types = viewed_types(m.calls[-1], op.results[0]) or set()
    views = [each for each in users(m.calls[-1], op.results[0]) if each.name == "memref.view"]
    if types <= {memref.element_type} or _is_only_view(m.calls[-1], views[0]):
        return memref
    if len(types) > 1:
        # Code outside can get from one view to the others.
        is_hidden = not uses_of(m.module, [(m.calls[-1], op.results[0])]).is_handed_out
        if not (is_hidden and _are_apart_by_type(m.calls[-1], views)):
            return memref
    places = list(memref.places)
    for element in sorted(map(scalar_type, types - {memref.element_type}), key=str):
        contents = m.unspecified(element, (memref.shape[0] // bytes_of(element),))
        places.append(_typed_place(m, places[0].buffer, contents))
    return replace(memref, places=tuple(places))


def _are_apart_by_type(function: Op, views: list[Op]) -> bool:
    """Whether the text shows that no byte is in views of two element types."""
    constants = {
        op.results[0]: op.attributes.get("value") for op in function.walk() if op.has(Constant)
    }
    spans = []
    for op in views:
        start, type = constants.get(op.operands[1]), shaped_type(op.results[0].type)
        if not isinstance(start, int) or None in type.shape:
            return False
        count = math.prod(size or 0 for size in fixed_shape(type))
        spans.append((start, start + count * bytes_of(result_type(op)), type.element))
    return all(a[2] == b[2] or a[1] <= b[0] or b[1] <= a[0] for a, b in combinations(spans, 2))


@encodes("memref.view", traits={View})
def view(m: Machine, op: Op, source: MemRef, shift: Scalar, *sizes: Scalar) -> MemRef:
    """The source may also have the view's element type, in the place of the bytes of those."""
    element = result_type(op)
    size, typed = bytes_of(element), [x for x in source.places if _holds(x, element)]
    if not typed and not _is_only_view(m.calls[-1], op):
        raise op.unsupported("of bytes that something else may read or write")
    shape, start = shape_of(op.results[0].type, m.indices(sizes, "a size")), m.index(shift)
    require_sizes(m, shape)
    count, room = product(shape), source.shape[0] * bytes_of(source.element_type)
    inside = count.eq(0) | within((start, start + count * size - 1), (room, room))
    m.require(inside, "a view of {} bytes at {} is outside {}", count * size, start, [room])
    m.open_if((start % size).ne(0) & count.ne(0), "the elements of a view are not aligned")
    if not typed:
        return _own_buffer(m, op, source, start, shape)
    window = reshaped((count,), shape).inside(sliced((start // size,), (count,), (ONE,)))
    # The view has a base pointer of its own, at which its offset is zero.
    places = tuple(
        replace(place, window=window.inside(place.window), base=None, is_part=True)
        for place in typed
    )
    return MemRef(shape, element, places, ZERO, row_major_strides(shape))
