"""Integer quotients and remainders."""

from collections.abc import Callable

from mlir_encodings.dialects.arith.integers import reading
from mlir_encodings.ir import Op
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.terms import Term, ceil_div, trunc_div, trunc_rem
from mlir_encodings.values import Scalar

_DIVISIONS: dict[str, Callable[[Term, Term], Term]] = {
    "arith.divsi": trunc_div,
    "arith.divui": trunc_div,
    "arith.remsi": trunc_rem,
    "arith.remui": trunc_rem,
    "arith.ceildivsi": ceil_div,
    "arith.ceildivui": ceil_div,
    "arith.floordivsi": Term.__floordiv__,
}


def is_exact(op: Op) -> bool:
    return "isExact" in op.attributes


@encodes_elementwise("arith.divsi", "arith.divui", attributes={"isExact"})
@encodes_elementwise("arith.ceildivsi", "arith.ceildivui", "arith.floordivsi")
@encodes_elementwise("arith.remsi", "arith.remui")
def divide(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    signed = op.name.endswith("si")
    left, right = reading(a, signed), reading(b, signed)
    m.require(~b.poison, "the divisor is poison")
    m.require(right.ne(0), "the divisor is zero")
    if signed:
        by_minus_one, least = right.eq(-1), -(1 << a.width - 1)
        # As in LLVM: poison may be refined to any value, so also to the minimum.
        m.require(~(by_minus_one & a.poison), "poison, which may be {}, is divided by -1", least)
        reason = "{} / -1 = {} does not fit {}"
        m.require(~(by_minus_one & left.eq(least)), reason, least, -least, a.type)
    poison = a.poison
    if is_exact(op):
        rest = trunc_rem(left, right)
        poison |= m.poisons(rest.ne(0), "{} / {} leaves {}: exact broken", left, right, rest)
    return Scalar.wrapping(a.type, _DIVISIONS[op.name](left, right), poison)
