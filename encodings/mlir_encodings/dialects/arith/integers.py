"""Integer sums, products and extrema."""

from collections.abc import Callable

from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Operator
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.terms import FALSE, Term, fits, maximum, minimum, wrap
from mlir_encodings.values import Scalar

_BROKEN = "{} {} {} = {} does not fit {}: {} broken, wraps to {}"


def reading(scalar: Scalar, signed: bool) -> Term:
    return scalar.signed if signed else scalar.unsigned


def overflow_flags(op: Op) -> list[tuple[str, bool]]:
    """Each overflow flag of `op`, and whether it speaks of the signed reading."""
    flags = sorted(op.flags("overflowFlags"))
    for flag in flags:
        if flag not in ("nsw", "nuw"):
            raise op.unsupported(f"with the flag '{flag}'")
    return [(flag, flag == "nsw") for flag in flags]


def flagged(
    m: Machine,
    op: Op,
    a: Scalar,
    sign: str,
    b: Scalar,
    compute: Callable[[Term, Term], Term],
    void: Term = FALSE,
) -> Scalar:
    """`a sign b`, wrapped, and poison if the exact result breaks a flag of `op`.

    Where `void` holds there is no exact result to speak of, and that is poison too.
    """
    broken = void
    for flag, signed in overflow_flags(op):
        left, right = reading(a, signed), reading(b, signed)
        exact = compute(left, right)
        story = (left, sign, right, exact, a.type, flag, wrap(exact, a.width, signed))
        broken |= m.poisons(~void & ~fits(exact, a.width, signed), _BROKEN, *story)
    return Scalar.wrapping(a.type, compute(a.signed, b.signed), a.poison | b.poison | broken)


@encodes_elementwise("arith.addi", attributes={"overflowFlags"}, traits={Operator("+")})
def addi(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    return flagged(m, op, a, "+", b, Term.__add__)


@encodes_elementwise("arith.subi", attributes={"overflowFlags"}, traits={Operator("-")})
def subi(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    return flagged(m, op, a, "-", b, Term.__sub__)


@encodes_elementwise("arith.muli", attributes={"overflowFlags"}, traits={Operator("*")})
def muli(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    return flagged(m, op, a, "*", b, Term.__mul__)


@encodes_elementwise("arith.addui_extended")
def addui_extended(m: Machine, op: Op, a: Scalar, b: Scalar) -> tuple[Scalar, Scalar]:
    exact, poison = a.unsigned + b.unsigned, a.poison | b.poison
    carry = ~fits(exact, a.width, signed=False)
    return Scalar.wrapping(a.type, exact, poison), Scalar.boolean(carry, poison)


@encodes_elementwise("arith.mulsi_extended", "arith.mului_extended")
def mul_extended(m: Machine, op: Op, a: Scalar, b: Scalar) -> list[Scalar]:
    signed = op.name == "arith.mulsi_extended"
    halves = a.signed * b.signed, reading(a, signed) * reading(b, signed) // (1 << a.width)
    return [Scalar.wrapping(a.type, half, a.poison | b.poison) for half in halves]


@encodes_elementwise("arith.minsi", "arith.minui", "arith.maxsi", "arith.maxui")
def extremum(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    pick, signed = minimum if ".min" in op.name else maximum, op.name.endswith("si")
    picked = pick(reading(a, signed), reading(b, signed))
    return Scalar.wrapping(a.type, picked, a.poison | b.poison)
