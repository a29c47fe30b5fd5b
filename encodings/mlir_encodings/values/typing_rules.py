"""Between static types and run-time values."""

from collections.abc import Iterator, Sequence

from mlir_encodings.errors import Malformed, Unsupported
from mlir_encodings.ir import (
    FloatType,
    IntegerType,
    MemRefType,
    Op,
    ScalarType,
    ShapedType,
    TensorType,
    Type,
    VectorType,
)
from mlir_encodings.terms import Term, integer
from mlir_encodings.values import Data, MemRef, Opaque, Scalar, Tensor
from mlir_encodings.values.windows import Index


def scalar_type(type: Type) -> ScalarType:
    """`type` itself if it is a scalar type, else its element type."""
    element = type.element if isinstance(type, ShapedType) else type
    if not isinstance(element, IntegerType | FloatType):
        raise Unsupported(f"the type {type} is not supported here", what=str(element))
    return element


def result_type(op: Op, position: int = 0) -> ScalarType:
    """The scalar or element type of a result."""
    return scalar_type(op.results[position].type)


def shaped_type(type: Type) -> ShapedType:
    if not isinstance(type, ShapedType):
        raise Malformed(f"expected a tensor, vector or memref, not {type}")
    return type


def shape_of(type: Type, dynamic: Sequence[Term] = ()) -> Index:
    """The shape of `type`, with `dynamic` standing in for its `?`s."""
    static = shaped_type(type).shape
    if static.count(None) != len(dynamic):
        raise Malformed(f"{len(dynamic)} dynamic sizes for {type}")
    supply: Iterator[Term] = iter(dynamic)
    return tuple(next(supply) if size is None else integer(size) for size in static)


def with_lanes_as_axes(type: Type) -> Type:
    """A plain memref of vectors is held as a memref of their lanes, with the vector's axes last."""
    if isinstance(type, MemRefType) and isinstance(type.element, VectorType) and not type.layout:
        return MemRefType(type.shape + type.element.shape, type.element.element, None, type.space)
    return type


def has_type(value: Data, type: Type) -> bool:
    """Whether the kind, the element type and the rank agree."""
    if isinstance(value, Scalar):
        return value.type == type
    if isinstance(value, Opaque):
        return not isinstance(type, ScalarType | ShapedType)
    type = with_lanes_as_axes(type)
    kinds = MemRefType if isinstance(value, MemRef) else TensorType | VectorType
    assert isinstance(value, Tensor | MemRef)
    return (
        isinstance(type, ShapedType)
        and isinstance(type, kinds)
        and (value.element_type, value.rank) == (type.element, len(type.shape))
    )
