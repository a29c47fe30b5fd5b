"""Constants."""

import math
from collections.abc import Callable
from itertools import count
from typing import cast

from mlir_encodings.dialects.shared.constants import constant_value
from mlir_encodings.dialects.shared.nans import note_constant, note_constants
from mlir_encodings.ir import (
    I1,
    AggregateType,
    ArrayType,
    Attribute,
    DialectAttribute,
    Elements,
    FloatBits,
    FloatType,
    IntegerType,
    Op,
    PointerType,
    ScalarType,
    Type,
    VectorType,
)
from mlir_encodings.ir.traits import Constant, Poison
from mlir_encodings.ir.types import fixed_shape, is_scalable
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import elements, integer
from mlir_encodings.values import Data, Scalar, Tensor
from mlir_encodings.values.aggregates import Aggregate, built, leaf_types
from mlir_encodings.values.pointers import Pointer
from mlir_encodings.values.typing_rules import scalar_type, shape_of
from mlir_encodings.values.windows import Index, linearize

_BYTE = IntegerType(8)


def filled(m: Machine, type: Type, element: Callable[[ScalarType], Scalar]) -> Data:
    """The value of `type` whose every scalar is as `element` gives it."""

    def leaf(part: Type) -> Data:
        if isinstance(part, PointerType):
            address = element(IntegerType(64))
            return Pointer.to(None, address.value, address.poison)
        scalar = element(scalar_type(part))
        return Tensor.splat(m.shape_of(part), scalar) if isinstance(part, VectorType) else scalar

    return built(type, leaf)


def zero_of(type: ScalarType) -> Scalar:
    return Scalar.constant(type, 0)


@encodes("llvm.mlir.zero", traits={Constant})
def zero(m: Machine, op: Op) -> Data:
    return filled(m, op.results[0].type, zero_of)


@encodes("llvm.mlir.poison", traits={Poison})
def poison(m: Machine, op: Op) -> Data:
    return filled(m, op.results[0].type, Scalar.poisoned)


def _number(m: Machine, op: Op, value: Attribute, type: ScalarType) -> Scalar:
    if isinstance(value, FloatBits) and value.type == type:
        number = Scalar.constant(type, elements.decode(type, value.bits))
        note_constant(m, number.value)
        return number
    if isinstance(type, IntegerType):
        # LLVM has no small floats, so an integer holds the bits of one.
        if isinstance(value, FloatBits) and getattr(value.type, "width", 0) == type.width:
            return Scalar.wrapping(type, value.bits)
        if isinstance(value, int):
            # The attribute may be of another width. Translations differ in how they extend it.
            own = getattr(value, "type", I1 if isinstance(value, bool) else type)
            if (own.width == 1 or own.prefix == "ui") and own.width < type.width:
                raise op.unsupported(f"of the type {type}, with a value of {own},")
            return Scalar.constant(type, value)
    raise op.unsupported("with this kind of value")


def _lanes(type: Type) -> tuple[int, ...]:
    return tuple(size.low for size in shape_of(type)) if isinstance(type, VectorType) else ()


def _listed(m: Machine, op: Op, value: Elements, type: Type) -> Data:
    """The elements fill the leaves in order."""
    note_constants(m, value)
    if value.type == type:
        return constant_value(m, value)
    own = scalar_type(value.type)
    if is_scalable(type) and len(value.values) == 1 and not value.exceptions:
        one = Elements(VectorType((), value.type.element), value.values)
        return filled(m, type, lambda element: cast(Scalar, _listed(m, op, one, element)))
    sizes = [(scalar_type(leaf), _lanes(leaf)) for _, leaf in leaf_types(type)]
    if len(set(sizes)) > 1 or math.prod(n or 0 for n in fixed_shape(value.type)) != sum(
        math.prod(x) for _, x in sizes
    ):
        raise op.unsupported(f"of the type {type}, with a value of the type {value.type},")
    table, starts = elements.Table(own, value.values or (0,), value.exceptions), count()

    def leaf(part: Type) -> Data:
        element, shape = scalar_type(part), tuple(map(integer, _lanes(part)))
        start = integer(next(starts) * math.prod(size.low for size in shape))

        def at(index: Index) -> Scalar:
            found = elements.look_up(table, start + linearize(index, shape))
            return Scalar(own, found) if own == element else Scalar.wrapping(element, found)

        return Tensor(shape, element, at) if isinstance(part, VectorType) else at(())

    for element, _ in sizes[:1]:
        if isinstance(own, FloatType) and isinstance(element, IntegerType):
            if own.width != element.width:
                raise op.unsupported(f"of the type {type}, with a value of {own},")
            own = element
            table = elements.Table(own, table.values, table.exceptions)
        elif own != element and not (str(own) == "index" and isinstance(element, IntegerType)):
            raise op.unsupported(f"of the type {type}, with a value of {own},")
    return built(type, leaf)


def value_of(m: Machine, op: Op, value: Attribute, type: Type) -> Data:
    """What an attribute of `op` stands for, as a constant of `type`."""
    match value:
        case DialectAttribute("llvm.zero"):
            return filled(m, type, zero_of)
        case DialectAttribute("llvm.poison"):
            return filled(m, type, Scalar.poisoned)
        case Elements():
            return _listed(m, op, value, type)
        case str() if isinstance(type, ArrayType) and type.element == _BYTE and value.isascii():
            if len(value) == type.count:
                return Aggregate(tuple(Scalar.constant(_BYTE, byte) for byte in value.encode()))
        case tuple() if isinstance(type, AggregateType) and len(value) == len(type.fields):
            pairs = zip(value, type.fields, strict=True)
            return Aggregate(tuple(value_of(m, op, part, field) for part, field in pairs))
        case _ if isinstance(type, ScalarType):
            return _number(m, op, value, type)
    raise op.unsupported("with this kind of value")


@encodes("llvm.mlir.constant", attributes={"value"}, traits={Constant})
def constant(m: Machine, op: Op) -> Data:
    return value_of(m, op, op.attributes["value"], op.results[0].type)
