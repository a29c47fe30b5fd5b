"""Between static types and run-time values."""

import math
from collections.abc import Iterator, Sequence
from typing import TypeVar, cast

from mlir_encodings.errors import Malformed, Unsupported
from mlir_encodings.ir import (
    AffineMap,
    FloatType,
    IntegerType,
    MemRefType,
    Op,
    ScalarType,
    ShapedType,
    StridedLayout,
    TensorType,
    Type,
    VectorType,
)
from mlir_encodings.ir.strides import strides_of
from mlir_encodings.ir.types import QuantizedType, Shape, fixed_shape
from mlir_encodings.terms import Term, integer
from mlir_encodings.values import Data, MemRef, Opaque, Scalar, Tensor
from mlir_encodings.values.windows import Index

T = TypeVar("T", bound=Type)


def declared_type(type: Type) -> ScalarType:
    """`type` itself if it is a scalar type, else its element type."""
    element = type.element if isinstance(type, ShapedType) else type
    if not isinstance(element, IntegerType | FloatType):
        raise Unsupported(f"the type {type} is not supported here", what=str(element))
    return element


def signless(type: T) -> T:
    """`i8` for `ui8`, `si8` and what is quantized to 8 bits. Any other type is itself."""
    if isinstance(type, IntegerType) and (
        type.prefix in ("si", "ui") or isinstance(type, QuantizedType)
    ):
        return cast(T, IntegerType(type.width))
    return type


def scalar_type(type: Type) -> ScalarType:
    """What a value or an element of `type` is held as: bits, with no sign of their own."""
    return signless(declared_type(type))


def is_unsigned(type: Type) -> bool:
    """Whether the elements of `type` are declared as `ui`. Their values do not tell."""
    return getattr(declared_type(type), "prefix", None) == "ui"


def result_type(op: Op, position: int = 0) -> ScalarType:
    """The scalar or element type of a result."""
    return scalar_type(op.results[position].type)


def shaped_type(type: Type) -> ShapedType:
    if not isinstance(type, ShapedType):
        raise Malformed(f"expected a tensor, vector or memref, not {type}")
    return type


def with_dynamic(extents: Sequence[Term | None], dynamic: Sequence[Term], type: Type) -> Index:
    if sum(size is None for size in extents) != len(dynamic):
        raise Malformed(f"{len(dynamic)} dynamic sizes for {type}")
    supply: Iterator[Term] = iter(dynamic)
    return tuple(next(supply) if size is None else size for size in extents)


def shape_of(type: Type, dynamic: Sequence[Term] = ()) -> Index:
    """The shape of `type`, with `dynamic` for its `?`s. A scalable one needs `Machine.shape_of`."""
    static = fixed_shape(shaped_type(type))
    return with_dynamic([None if size is None else integer(size) for size in static], dynamic, type)


def lanes_of(type: Type) -> Shape:
    """The shape of each element of a memref of vectors, with None where that is scalable.

    It is empty for any other type.
    """
    element = type.element if isinstance(type, MemRefType) else None
    lanes = element.shape if isinstance(element, VectorType) else ()
    return tuple(size if isinstance(size, int) else None for size in lanes)


def with_lanes_as_axes(type: Type) -> Type:
    """A memref of vectors is held as a memref of their lanes, with the vector's axes last."""
    if not (isinstance(type, MemRefType) and isinstance(type.element, VectorType)):
        return type
    rank, lanes, layout = len(type.shape), lanes_of(type), strides_of(type)
    if layout is not None and not type.element.is_scalable:
        fixed = [size for size in lanes if size is not None]
        count, given = math.prod(fixed), (layout.offset, *layout.strides)
        offset, *outer = (None if part is None else part * count for part in given)
        inner = (math.prod(fixed[axis + 1 :]) for axis in range(len(lanes)))
        layout = StridedLayout((*outer, *inner), offset)
    elif type.layout not in (None, AffineMap.projection(rank, range(rank))):
        return type
    return MemRefType(type.shape + lanes, type.element.element, layout, type.space)


def has_type(value: Data, type: Type) -> bool:
    """Whether the kind, the element type and the rank agree."""
    if isinstance(value, Scalar):
        return value.type == signless(type)
    if isinstance(value, Opaque):
        held = type.element if isinstance(type, VectorType) else type
        return not isinstance(held, ScalarType | ShapedType)
    type = with_lanes_as_axes(type)
    kinds = MemRefType if isinstance(value, MemRef) else TensorType | VectorType
    assert isinstance(value, Tensor | MemRef)
    return (
        isinstance(type, ShapedType)
        and isinstance(type, kinds)
        and (value.element_type, value.rank) == (signless(type.element), len(type.shape))
    )
