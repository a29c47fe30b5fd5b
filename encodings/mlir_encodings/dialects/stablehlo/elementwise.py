"""The ops that compute each element from the operands' elements at its index."""

from collections.abc import Callable, Sequence

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.nans import bits_of
from mlir_encodings.dialects.stablehlo.numbers import (
    RELATIONS,
    SCALAR_OPS,
    Kind,
    applied,
    compared,
    converted,
    from_whole_number,
    kind_of,
    sign_of,
    whole_number,
)
from mlir_encodings.dialects.tensor.shapes import result_shape
from mlir_encodings.ir import ComplexType, FloatType, Op, ScalarType
from mlir_encodings.ir.traits import Operator, Pure
from mlir_encodings.ir.types import holds_floats
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes, encodes_elementwise
from mlir_encodings.terms import (
    FALSE,
    ONE,
    Term,
    any_of,
    floats,
    integer,
    ite,
    maximum,
    minimum,
    power_of_two,
    total,
    trunc_div,
    trunc_rem,
    wrap,
)
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index, same_index

_OPERATORS = {"add": "+", "subtract": "-", "multiply": "*", "and": "&", "or": "|", "xor": "^"}
_COMPARED_AS = {
    Kind.FLOAT: ("FLOAT", "TOTALORDER"),
    Kind.SIGNED: ("SIGNED",),
    Kind.UNSIGNED: ("UNSIGNED",),
    Kind.BOOLEAN: ("UNSIGNED",),
    Kind.COMPLEX: ("FLOAT",),
}
_LARGEST_EXPONENT = 63
"""Any higher power of a number other than 0, 1 and -1 overflows every type."""


def _kind(op: Op) -> Kind:
    return kind_of(op.operands[0].type)


def plain(m: Machine, op: Op, *operands: Scalar) -> Scalar:
    return applied(m, op.name.partition(".")[2], op.operands[0].type, *operands)


for _name in SCALAR_OPS:
    _traits = {Operator(_OPERATORS[_name])} if _name in _OPERATORS else set()
    encodes_elementwise(f"stablehlo.{_name}", traits=_traits)(plain)


@encodes_elementwise("stablehlo.negate")
def negate(m: Machine, op: Op, a: Scalar) -> Scalar:
    if holds_floats(a.type):
        return plain(m, op, a)
    return Scalar.wrapping(a.type, -a.signed, a.poison)


@encodes_elementwise("stablehlo.not")
def not_(m: Machine, op: Op, a: Scalar) -> Scalar:
    return scalar_op(m, "arith.xori", a, Scalar.constant(a.type, -1))


@encodes_elementwise("stablehlo.sign")
def sign(m: Machine, op: Op, a: Scalar) -> Scalar:
    if _kind(op) is Kind.COMPLEX:
        return plain(m, op, a)
    if _kind(op) is Kind.FLOAT:
        return Scalar(a.type, sign_of(a.value), a.poison)
    number = whole_number(a, op.operands[0].type)
    return Scalar.wrapping(a.type, maximum(minimum(number, 1), -1), a.poison)


@encodes_elementwise("stablehlo.logistic")
def logistic(m: Machine, op: Op, a: Scalar) -> Scalar:
    type = op.results[0].type
    one = from_whole_number(ONE, type, FALSE)
    power = applied(m, "exponential", type, applied(m, "negate", type, a))
    return applied(m, "divide", type, one, applied(m, "add", type, one, power))


@encodes_elementwise("stablehlo.complex")
def complex_(m: Machine, op: Op, real: Scalar, imaginary: Scalar) -> Scalar:
    return Scalar.complex(real, imaginary)


@encodes_elementwise("stablehlo.real", "stablehlo.imag")
def part(m: Machine, op: Op, a: Scalar) -> Scalar:
    parts = a.parts if _kind(op) is Kind.COMPLEX else [a, Scalar.constant(a.type, 0)]
    return parts[op.name == "stablehlo.imag"]


@encodes_elementwise("stablehlo.divide", traits={Operator("/")})
@encodes_elementwise("stablehlo.remainder")
def divide(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    """`x / 0` has all bits set, `x % 0` is `x`, and the minimum divided by -1 wraps."""
    is_quotient = op.name == "stablehlo.divide"
    if holds_floats(a.type):
        return plain(m, op, a, b)
    # No guard that a lowering puts around its division holds for poison.
    m.require(~b.poison, "the divisor is poison")
    if _kind(op) is Kind.SIGNED:
        m.require(~a.poison, "the dividend is poison")
    left, right = (whole_number(x, op.operands[0].type) for x in (a, b))
    exact, by_zero = (trunc_div(left, right), -1) if is_quotient else (trunc_rem(left, right), left)
    return Scalar.wrapping(a.type, ite(right.eq(0), by_zero, exact), a.poison)


@encodes_elementwise("stablehlo.power")
def power(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    if holds_floats(a.type):
        return plain(m, op, a, b)
    base, exponent = (whole_number(x, op.operands[0].type) for x in (a, b))
    is_odd, is_unit = (exponent % 2).eq(1), base.eq(1) | base.eq(-1)
    is_huge = (exponent > _LARGEST_EXPONENT) & ~is_unit & base.ne(0)
    m.doubt_if(is_huge, "implementations differ on a power that overflows by that much")
    result, square = integer(1), base
    for position in range(exponent.high.bit_length()):
        is_set = (exponent // (1 << position) % 2).eq(1)
        result = ite(is_set, wrap(result * square, a.width), result)
        square = wrap(square * square, a.width)
    inverse = ite(is_unit, ite(is_odd, base, 1), 0)
    return Scalar.wrapping(a.type, ite(exponent < 0, inverse, result), a.poison | b.poison)


@encodes_elementwise(
    "stablehlo.shift_left", "stablehlo.shift_right_logical", "stablehlo.shift_right_arithmetic"
)
def shift(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    """A shift by the width or more shifts every bit out."""
    factor, beyond = power_of_two(b.unsigned, a.width - 1), integer(0)
    if op.name.endswith("left"):
        shifted = wrap(a.signed * factor, a.width)
    elif op.name.endswith("logical"):
        shifted = wrap(a.unsigned // factor, a.width)
    else:
        shifted, beyond = a.signed // factor, a.signed // (1 << a.width - 1)
    return Scalar.wrapping(a.type, ite(b.unsigned < a.width, shifted, beyond), a.poison | b.poison)


@encodes_elementwise("stablehlo.compare", attributes={"comparison_direction", "compare_type"})
def compare(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    direction, order = op.keyword("comparison_direction"), op.keyword("compare_type", "NOTYPE")
    if direction not in RELATIONS:
        raise op.invalid(f"has no direction {direction}")
    if order not in ("NOTYPE", *_COMPARED_AS[_kind(op)]):
        raise op.unsupported(f"as {order} on {op.operands[0].type}")
    return compared(m, direction, op.operands[0].type, a, b, order == "TOTALORDER")


@encodes_elementwise("stablehlo.convert")
def convert(m: Machine, op: Op, a: Scalar) -> Scalar:
    return converted(a, op.operands[0].type, op.results[0].type)


@encodes_elementwise("stablehlo.reduce_precision", attributes={"exponent_bits", "mantissa_bits"})
def reduce_precision(m: Machine, op: Op, a: Scalar) -> Scalar:
    format, x = floats.format_of(a.value), a.value
    exponent_bits, kept = (op.attribute(name, int) for name in ("exponent_bits", "mantissa_bits"))
    unit, binade = 1 << max(format.precision - 1 - kept, 0), 1 << format.precision - 1
    if unit == 1 and exponent_bits >= format.exponent_bits:
        return a
    bits = floats.float_bits(x)
    sign, size = ite(bits < 0, -(1 << format.width - 1), 0), bits % (1 << format.width - 1)
    if unit > 1:
        size = (size + unit // 2 - 1 + size // unit % 2) // unit * unit
    if exponent_bits < format.exponent_bits:
        bias, reach = ((1 << n - 1) - 1 for n in (format.exponent_bits, exponent_bits))
        size = ite(size // binade <= bias - reach, 0, size)
        size = ite(size // binade > bias + reach, (2 * bias + 1) * binade, size)
    rounded = floats.float_from_bits(sign + size, format)
    return Scalar(format, ite(floats.is_nan(x), x, rounded), a.poison)


def _with_scalars(
    m: Machine, op: Op, shape: Index, operands: Sequence[Tensor], compute: Callable[..., Scalar]
) -> Tensor:
    """An elementwise op, some of whose operands may have rank 0."""
    for other in (each.shape for each in operands if each.rank):
        m.require(same_index(shape, other), "the shapes {} and {} differ", shape, other)

    def element(at: Index) -> Scalar:
        return compute(*(each.at(at[: each.rank]) for each in operands))

    return m.tabulate(result_shape(m, op, shape), result_type(op), element)


@encodes("stablehlo.select", traits={Pure})
def select(m: Machine, op: Op, condition: Tensor, a: Tensor, b: Tensor) -> Tensor:
    def element(test: Scalar, then: Scalar, otherwise: Scalar) -> Scalar:
        return scalar_op(m, "arith.select", test, then, otherwise, type=then.type)

    return _with_scalars(m, op, a.shape, (condition, a, b), element)


@encodes("stablehlo.clamp", traits={Pure})
def clamp(m: Machine, op: Op, low: Tensor, operand: Tensor, high: Tensor) -> Tensor:
    def element(least: Scalar, x: Scalar, most: Scalar) -> Scalar:
        type = op.results[0].type
        return applied(m, "minimum", type, applied(m, "maximum", type, x, least), most)

    return _with_scalars(m, op, operand.shape, (low, operand, high), element)


def _bits(m: Machine, value: Scalar) -> Term:
    bits = bits_of(m, value.value) if isinstance(value.type, FloatType) else value.signed
    return wrap(bits, value.width, signed=False)


def _from_bits(type: ScalarType, bits: Term, poison: Term) -> Scalar:
    if isinstance(type, FloatType):
        return Scalar(type, floats.float_from_bits(bits, type), poison)
    return Scalar.wrapping(type, bits, poison)


@encodes("stablehlo.bitcast_convert", traits={Pure})
def bitcast_convert(m: Machine, op: Op, operand: Tensor) -> Tensor:
    """The parts of a wide element lie along a last axis, with the lowest first."""
    type, shape = result_type(op), operand.shape
    old, new = operand.element_type.width, type.width
    parts = [integer(at) for at in range(max(old, new) // min(old, new))]

    def same(at: Index) -> Scalar:
        return scalar_op(m, "arith.bitcast", operand.at(at), type=type)

    def joined(at: Index) -> Scalar:
        pieces = [operand.at((*at, part)) for part in parts]
        bits = total(_bits(m, piece) * (1 << n * old) for n, piece in enumerate(pieces))
        return _from_bits(type, bits, any_of(piece.poison for piece in pieces))

    def split(at: Index) -> Scalar:
        whole = operand.at(at[:-1])
        bits = _bits(m, whole)
        found = _from_bits(type, bits, whole.poison)
        for part in parts[1:]:
            piece = _from_bits(type, bits // (1 << part.low * new), whole.poison)
            found = choose(at[-1].eq(part), piece, found)
        return found

    if isinstance(type, ComplexType) or isinstance(operand.element_type, ComplexType):
        if type != operand.element_type:
            raise op.unsupported("on complex numbers")
        return operand
    if old == new:
        return m.tabulate(result_shape(m, op, shape), type, same)
    if old > new:
        return m.tabulate(result_shape(m, op, (*shape, integer(len(parts)))), type, split)
    m.require(shape[-1].eq(len(parts)), "{} parts do not make one {}", shape[-1], type)
    return m.tabulate(result_shape(m, op, shape[:-1]), type, joined)
