"""Integer arithmetic."""

from mlir_encodings.ir import Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.terms import FALSE, Term, fits, wrap
from mlir_encodings.values import Scalar

_BROKEN = "{} {} {} = {} does not fit {}: {} broken, wraps to {}"


def _flagged(m: Machine, op: Op, a: Scalar, sign: str, b: Scalar) -> Scalar:
    """`a sign b`, wrapped, and poison if the exact result breaks a flag of `op`."""
    compute = {"+": Term.__add__, "-": Term.__sub__, "*": Term.__mul__}[sign]
    broken = FALSE
    for flag in sorted(op.flags("overflowFlags")):
        if flag not in ("nsw", "nuw"):
            raise op.unsupported(f"with the flag '{flag}'")
        signed = flag == "nsw"
        left, right = (a.signed, b.signed) if signed else (a.unsigned, b.unsigned)
        exact = compute(left, right)
        story = (left, sign, right, exact, a.type, flag, wrap(exact, a.width, signed))
        broken |= m.poisons(~fits(exact, a.width, signed), _BROKEN, *story)
    return Scalar.wrapping(a.type, compute(a.signed, b.signed), a.poison | b.poison | broken)


@encodes_elementwise("arith.addi", attributes={"overflowFlags"})
def addi(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    return _flagged(m, op, a, "+", b)


@encodes_elementwise("arith.subi", attributes={"overflowFlags"})
def subi(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    return _flagged(m, op, a, "-", b)


@encodes_elementwise("arith.muli", attributes={"overflowFlags"})
def muli(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    return _flagged(m, op, a, "*", b)
