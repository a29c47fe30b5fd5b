"""Integer functions."""

from mlir_encodings.ir import Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.terms import ONE, Term, ite, maximum, total, wrap
from mlir_encodings.terms.bitwise import signed_width
from mlir_encodings.values import Scalar


def _bit(value: Term, position: int) -> Term:
    return value // (1 << position) % 2


@encodes_elementwise("math.absi")
def absi(m: Machine, op: Op, a: Scalar) -> Scalar:
    return Scalar.wrapping(a.type, maximum(a.signed, -a.signed), a.poison)


@encodes_elementwise("math.ctlz")
def ctlz(m: Machine, op: Op, a: Scalar) -> Scalar:
    count = total(ite(a.unsigned < 1 << n, 1, 0) for n in range(a.width))
    return Scalar.wrapping(a.type, count, a.poison)


@encodes_elementwise("math.cttz")
def cttz(m: Machine, op: Op, a: Scalar) -> Scalar:
    count = total(ite((a.unsigned % (2 << n)).eq(0), 1, 0) for n in range(a.width))
    return Scalar.wrapping(a.type, count, a.poison)


@encodes_elementwise("math.ctpop")
def ctpop(m: Machine, op: Op, a: Scalar) -> Scalar:
    return Scalar.wrapping(a.type, total(_bit(a.unsigned, n) for n in range(a.width)), a.poison)


@encodes_elementwise("math.ipowi")
def ipowi(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    """A negative exponent divides 1 by the power, rounding toward zero, as the lowering does."""
    base, exponent, poison = a.signed, b.signed, a.poison | b.poison
    reason = "0 to the power of {} divides by zero"
    m.require(poison | base.ne(0) | (exponent >= 0), reason, exponent)
    power, square = ONE, base
    for position in range(signed_width(exponent) - 1):
        power = ite(_bit(exponent, position).eq(1), wrap(power * square, a.width), power)
        square = wrap(square * square, a.width)
    inverse = ite(base.eq(1) | base.eq(-1), ite(_bit(exponent, 0).eq(1), base, 1), 0)
    return Scalar.wrapping(a.type, ite(exponent < 0, inverse, power), poison)
