"""Bitwise ops and shifts."""

from mlir_encodings.dialects.arith.division import is_exact
from mlir_encodings.dialects.arith.integers import flagged, reading
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Operator
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.terms import Term, bit_and, bit_or, bit_xor, power_of_two
from mlir_encodings.values import Scalar

_BITWISE = {"arith.andi": bit_and, "arith.ori": bit_or, "arith.xori": bit_xor}


@encodes_elementwise("arith.andi", traits={Operator("&")})
@encodes_elementwise("arith.ori", traits={Operator("|")})
@encodes_elementwise("arith.xori", traits={Operator("^")})
def bitwise(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    return Scalar.wrapping(a.type, _BITWISE[op.name](a.signed, b.signed), a.poison | b.poison)


def _shift_factor(m: Machine, amount: Scalar) -> tuple[Term, Term]:
    """`2 ** amount`, and whether that shifts too far."""
    places, width = amount.unsigned, amount.width
    reason = "a shift by {} is not below the width of {}"
    too_far = m.poisons(places >= width, reason, places, amount.type)
    return power_of_two(places, width - 1), too_far


@encodes_elementwise("arith.shli", attributes={"overflowFlags"})
def shli(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    factor, too_far = _shift_factor(m, b)
    return flagged(m, op, a, "<<", b, lambda left, _: left * factor, too_far)


@encodes_elementwise("arith.shrsi", "arith.shrui", attributes={"isExact"})
def shift_right(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    value = reading(a, signed=op.name == "arith.shrsi")
    factor, too_far = _shift_factor(m, b)
    poison = a.poison | b.poison | too_far
    if is_exact(op):
        reason = "{} >> {} shifts out bits that are set: exact broken"
        poison |= m.poisons(~too_far & (value % factor).ne(0), reason, value, b.unsigned)
    return Scalar.wrapping(a.type, value // factor, poison)
