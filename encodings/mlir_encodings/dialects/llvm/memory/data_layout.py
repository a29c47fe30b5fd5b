"""Where values lie in memory, on a 64-bit machine that aligns each to its size."""

import math

from mlir_encodings.dialects.shared.layouts import bytes_of, is_packed
from mlir_encodings.errors import Unsupported
from mlir_encodings.ir import (
    ArrayType,
    ComplexType,
    IntegerType,
    PointerType,
    ScalarType,
    StructType,
    Type,
    VectorType,
)
from mlir_encodings.ir.types import TokenType, least_shape

I64 = IntegerType(64)
_MOST_ALIGNED_INTEGER = 16
WORD = TokenType(96, text="a pointer or an i64")
"""What a buffer that holds pointers has for elements: see `cells`."""


def size_of(type: Type) -> int:
    """How far apart two lie in an array."""
    match type:
        case _ if type == WORD or isinstance(type, PointerType):
            return 8
        case _ if isinstance(type, ScalarType) and not isinstance(type, TokenType):
            return bytes_of(type)
        case VectorType(element=element) if not type.is_scalable:
            *outer, lanes = (size for size in type.shape or (1,) if isinstance(size, int))
            is_dense = isinstance(element, ScalarType) and is_packed(element)
            bits = lanes * (getattr(element, "width", 0) if is_dense else 8 * size_of(element))
            return math.prod(outer) * bytes_of(IntegerType(bits))
        case ArrayType():
            return type.count * size_of(type.element)
        case StructType():
            return _rounded(offsets_of(type)[-1], alignment_of(type))
    raise Unsupported(f"the size of {type} in memory is not supported", what=str(type))


def alignment_of(type: Type) -> int:
    if isinstance(type, StructType):
        return 1 if type.is_packed else max(map(alignment_of, type.fields), default=1)
    if isinstance(type, ComplexType):
        return size_of(type.part)
    if isinstance(type, IntegerType):
        return min(size_of(type), _MOST_ALIGNED_INTEGER)
    if isinstance(type, VectorType):
        return size_of(VectorType(tuple(size or 1 for size in least_shape(type)), type.element))
    return alignment_of(type.element) if isinstance(type, ArrayType) else size_of(type)


def _rounded(offset: int, alignment: int) -> int:
    return -(-offset // alignment) * alignment


def offsets_of(type: StructType | ArrayType) -> list[int]:
    """Of each field, and last of the byte that follows them."""
    offsets, end = [], 0
    for field in type.fields:
        is_tight = isinstance(type, ArrayType) or type.is_packed
        offsets.append(end if is_tight else _rounded(end, alignment_of(field)))
        end = offsets[-1] + size_of(field)
    return [*offsets, end]


def padding_of(type: StructType | ArrayType) -> list[tuple[int, int]]:
    """Where each gap after a field starts and ends."""
    starts = offsets_of(type)[:-1]
    spans = zip(type.fields, starts, [*starts[1:], size_of(type)], strict=False)
    return [(at + size_of(field), end) for field, at, end in spans if at + size_of(field) < end]
