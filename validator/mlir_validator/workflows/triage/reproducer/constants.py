"""Generating constants."""

from mlir_encodings.ir import Attribute, Elements, FloatBits, FloatType, Op, ShapedType, Type, Value
from mlir_encodings.ir.attributes import TypedInteger
from mlir_encodings.terms import ieee
from mlir_encodings.values.typing_rules import declared_type
from mlir_validator.syntax.grammar.constants import printed_integer


def bits_of(type: Type, number: int | float) -> int:
    element = declared_type(type)
    if isinstance(element, FloatType):
        return ieee.to_bits(element, ieee.round_to(element, float(number)))
    return int(number) % (1 << element.width)


def splat(type: Type, number: int | float) -> Attribute:
    """A scalar, or a tensor or vector that holds one number throughout."""
    bits = bits_of(type, number)
    if isinstance(type, ShapedType):
        return Elements(type, (bits,))
    element = declared_type(type)
    if isinstance(element, FloatType):
        return FloatBits(bits, type)
    if isinstance(plain := printed_integer(bits, element), bool):
        return plain
    typed = TypedInteger(plain)
    typed.type = type
    return typed


def constant(result: Value, number: int | float) -> Op:
    return Op("arith.constant", (), (result,), {"value": splat(result.type, number)})
