"""What lowering makes of a type, and of a value that is cast to that type or back."""

from collections.abc import Iterator, Sequence

from mlir_encodings.dialects.llvm.memory.descriptors import descriptor_of, memref_from, pointer_to
from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.descriptor_types import (
    ALIGNED,
    OFFSET,
    POINTER,
    descriptor_type,
    rank_of,
)
from mlir_encodings.ir import (
    ArrayType,
    ComplexType,
    IntegerType,
    MemRefType,
    PointerType,
    StructType,
    Type,
    VectorType,
)
from mlir_encodings.ir.strides import strides_of
from mlir_encodings.ir.traits import Call, Returns
from mlir_encodings.ir.types import SmallFloatType, UnrankedType
from mlir_encodings.ir.uses import users
from mlir_encodings.machine import Machine
from mlir_encodings.terms import ONE, ZERO, Term, integer
from mlir_encodings.values import Data, MemRef, Scalar, Tensor, choose
from mlir_encodings.values.aggregates import Aggregate, fields_of
from mlir_encodings.values.typing_rules import scalar_type
from mlir_encodings.values.windows import Index


def _has_descriptor(type: MemRefType) -> bool:
    is_strided = type.layout is None or strides_of(type) is not None
    return is_strided and isinstance(type.space, int | None)


def lowered_type(type: Type, index: IntegerType) -> Type:
    """A type that lowering keeps, or is not known to convert, is itself."""
    match type:
        case ComplexType(part=part):
            return StructType((part, part))
        case IntegerType(prefix="index"):
            return index
        case IntegerType(prefix="si" | "ui") | SmallFloatType():
            return IntegerType(type.width)
        case MemRefType() if _has_descriptor(type):
            pointer = PointerType(f"{POINTER}<{type.space}>") if type.space else POINTER
            return descriptor_type(pointer, index, len(type.shape))
        case UnrankedType(is_memref=True, space=None):
            return StructType((index, POINTER))
        case VectorType() if not isinstance(type.element, ComplexType):
            *rows, lanes = type.shape or (1,)
            lowered: Type = VectorType((lanes,), lowered_type(type.element, index))
            for count in reversed(rows):
                if not isinstance(count, int):
                    return type
                lowered = ArrayType(count, lowered)
            return lowered
    return type


def memref_forms(type: MemRefType, index: IntegerType) -> Iterator[Type]:
    """Its descriptor, and a bare pointer if the type tells all the rest."""
    if isinstance(descriptor := lowered_type(type, index), StructType):
        yield descriptor
        layout = strides_of(type) if type.layout else None
        if None not in (*type.shape, *((layout.offset, *layout.strides) if layout else ())):
            yield descriptor.fields[ALIGNED]


def index_types(type: Type, lowered: Type) -> Iterator[IntegerType]:
    """What `index` has become, if `lowered` is what lowering made of `type`."""
    last = getattr(_innermost(lowered), "element", lowered)
    if isinstance(lowered, StructType) and rank_of(lowered) is not None:
        last = lowered.fields[OFFSET]
    if isinstance(last, IntegerType) and last == IntegerType(last.width):
        other = IntegerType(last.width + 1)
        if lowered_type(type, last) == lowered != lowered_type(type, other):
            yield last


def _number(m: Machine, value: Scalar, type: Type) -> Scalar:
    element = scalar_type(type)
    if isinstance(value.type, IntegerType) and isinstance(element, IntegerType):
        return value if value.type == element else Scalar(element, value.value, value.poison)
    return value if value.type == element else scalar_op(m, "arith.bitcast", value, type=element)


def _lanes(m: Machine, vector: Tensor, type: Type) -> Tensor:
    element = scalar_type(type)
    if vector.element_type == element:
        return vector
    return m.tabulate(vector.shape, element, lambda at: _number(m, vector.at(at), element))


def _rows(vector: Tensor, type: Type, outer: Index) -> Data:
    if isinstance(type, ArrayType):
        places = ((*outer, integer(at)) for at in range(type.count))
        return Aggregate(tuple(_rows(vector, type.element, place) for place in places))
    if not vector.rank:
        return Tensor.splat((ONE,), vector.at(()))
    return Tensor(vector.shape[-1:], vector.element_type, lambda at: vector.at((*outer, *at)))


def _lane(value: Data, at: Sequence[Term]) -> Scalar:
    if isinstance(value, Tensor):
        return value.at(at or (ZERO,))
    rows = fields_of(value)
    last = min(max(at[0].high, 0), len(rows) - 1)
    found = _lane(rows[last], at[1:])
    for row in reversed(range(max(at[0].low, 0), last)):
        found = choose(at[0].eq(row), _lane(rows[row], at[1:]), found)
    return found


def _innermost(type: Type) -> Type:
    return _innermost(type.element) if isinstance(type, ArrayType) else type


def lowered(m: Machine, value: Data, type: Type) -> Data:
    """`value` as `type`, which is what lowering makes of its own."""
    if isinstance(value, Tensor):
        return _rows(_lanes(m, value, _innermost(type)), type, ())
    assert isinstance(value, Scalar)
    return (
        Aggregate(tuple(value.parts)) if isinstance(type, StructType) else _number(m, value, type)
    )


def raised(m: Machine, value: Data, type: Type) -> Data:
    """The inverse: `value` is of what lowering makes of `type`."""
    if isinstance(type, VectorType):
        element = _lane(value, (ZERO,) * len(type.shape)).type
        return _lanes(m, Tensor(m.shape_of(type), element, lambda at: _lane(value, at)), type)
    if isinstance(value, Scalar):
        return _number(m, value, type)
    real, imaginary = fields_of(value)
    assert isinstance(real, Scalar) and isinstance(imaginary, Scalar)
    return Scalar.complex(real, imaginary)


def converted(m: Machine, value: Data, old: Type, new: Type) -> Data | None:
    """What a cast from `old` to `new` gives. None unless lowering makes one of the other."""
    index = IntegerType(m.index_type.width)
    if isinstance(value, MemRef) and isinstance(old, MemRefType):
        if new in memref_forms(old, index):
            is_bare = isinstance(new, PointerType)
            return pointer_to(m, value, old) if is_bare else descriptor_of(m, value, old, index)
        return None
    if isinstance(new, MemRefType):
        uses = users(m.calls[-1], m.op.results[0])
        is_handed_out = any(op.has(Returns) or op.has(Call) for op in uses)
        return (
            memref_from(m, value, new, is_handed_out) if old in memref_forms(new, index) else None
        )
    if lowered_type(old, index) == new:
        return lowered(m, value, new)
    return raised(m, value, new) if lowered_type(new, index) == old else None
