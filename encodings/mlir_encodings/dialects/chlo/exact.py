"""The ops whose result is fixed to the bit."""

import math

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.constants import constant_tensor
from mlir_encodings.dialects.shared.sorting import sorted_along
from mlir_encodings.dialects.stablehlo.numbers import applied, compared, whole_number
from mlir_encodings.dialects.tensor.shapes import result_shape
from mlir_encodings.ir import ComplexType, Elements, Op
from mlir_encodings.ir.traits import Constant, Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes, encodes_elementwise
from mlir_encodings.terms import ONE, bit_and, bit_or, floats, ieee, integer, ite, lift, wrap
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.typing_rules import result_type


@encodes("chlo.constant", attributes={"value"}, traits={Constant})
def constant(m: Machine, op: Op) -> Tensor:
    return constant_tensor(op.attribute("value", Elements))


@encodes_elementwise("chlo.square")
def square(m: Machine, op: Op, a: Scalar) -> Scalar:
    if isinstance(a.type, ComplexType):
        raise op.unsupported("on complex numbers")
    return applied(m, "multiply", op.results[0].type, a, a)


@encodes_elementwise("chlo.mulhi")
def mulhi(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    left, right = (whole_number(x, op.results[0].type) for x in (a, b))
    return Scalar.wrapping(a.type, left * right // (1 << a.width), a.poison | b.poison)


@encodes_elementwise("chlo.conj")
def conj(m: Machine, op: Op, a: Scalar) -> Scalar:
    return scalar_op(m, "complex.conj", a) if isinstance(a.type, ComplexType) else a


@encodes_elementwise("chlo.is_inf", "chlo.is_pos_inf", "chlo.is_neg_inf")
def is_infinite(m: Machine, op: Op, a: Scalar) -> Scalar:
    x = floats.fabs(a.value) if op.name == "chlo.is_inf" else a.value
    bound = Scalar.constant(a.type, -math.inf if op.name == "chlo.is_neg_inf" else math.inf)
    return Scalar.boolean(floats.fequal(x, bound.value), a.poison)


@encodes_elementwise("chlo.next_after")
def next_after(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    if a.width <= 8:
        raise op.unsupported(f"on {a.type}")
    format, top = floats.format_of(a.value), 1 << a.width - 1
    x, y = floats.float_bits(a.value), floats.float_bits(b.value)
    (x_sign, x_size), (y_sign, y_size) = (
        [bit_and(n, lift(mask)) for mask in (-top, top - 1)] for n in (x, y)
    )
    step = ite(x_sign.ne(y_sign) | (x_size > y_size), -1, 1)
    bits = ite(x_size.eq(0), ite(y_size.eq(0), y, bit_or(y_sign, ONE)), wrap(x + step, a.width))
    bits = ite(floats.fequal(a.value, b.value), y, bits)
    bits = ite(
        floats.is_nan(a.value) | floats.is_nan(b.value), ieee.to_bits(format, math.nan), bits
    )
    return Scalar(format, floats.float_from_bits(bits, format), a.poison | b.poison)


@encodes("chlo.top_k", attributes={"k", "is_stable"}, traits={Pure})
def top_k(m: Machine, op: Op, operand: Tensor) -> list[Tensor]:
    """The start of a sort of each row, from the greatest down in the total order."""
    count, shape, index_type = integer(op.attribute("k", int)), operand.shape, result_type(op, 1)
    m.require(count <= shape[-1], "the shape {} has no {} elements in a row", shape, count)
    positions = Tensor(shape, index_type, lambda at: Scalar.wrapping(index_type, at[-1]))
    ordered = sorted_along(
        m,
        [operand, positions],
        operand.rank - 1,
        lambda pairs: compared(m, "GT", op.operands[0].type, pairs[0], pairs[1], is_total=True),
        bool(op.attributes.get("is_stable", True)),
    )
    kept = result_shape(m, op, (*shape[:-1], count))
    return [Tensor(kept, each.element_type, each.at) for each in ordered]
