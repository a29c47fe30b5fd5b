"""The intrinsics on integers."""

from collections.abc import Callable

from mlir_encodings.dialects.arith.integers import reading
from mlir_encodings.dialects.llvm.arithmetic import poisoned_if
from mlir_encodings.dialects.llvm.twins import as_twin, pointwise_pair, twins
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes, encodes_elementwise
from mlir_encodings.terms import Term, fits, ite, maximum, minimum, power_of_two, total
from mlir_encodings.terms.integers import value_range
from mlir_encodings.values import Data, Scalar
from mlir_encodings.values.typing_rules import result_type

_OPERATIONS: dict[str, Callable[[Term, Term], Term]] = {
    "add": Term.__add__,
    "sub": Term.__sub__,
    "mul": Term.__mul__,
}

twins({f"intr.{sign}{end}": f"arith.{end}{sign}i" for sign in "su" for end in ("min", "max")})
twins({"intr.ctpop": "math.ctpop"})


def _for_both_signs(pattern: str, *operations: str) -> list[str]:
    return [f"llvm.intr.{sign}{pattern.format(each)}" for sign in "su" for each in operations]


def _operation(op: Op) -> tuple[bool, str]:
    """Whether it is signed, and the rest of its name."""
    word = op.name.split(".")[2]
    return word[0] == "s", word[1:]


@encodes_elementwise("llvm.intr.abs", attributes={"is_int_min_poison"})
def absolute(m: Machine, op: Op, a: Scalar) -> Scalar:
    [result] = as_twin("math.absi", m, op, a)
    if not op.attribute("is_int_min_poison", int):
        return result
    is_least = a.signed.eq(-(1 << a.width - 1))
    return poisoned_if(m.poisons(is_least, "it is given {}: is_int_min_poison", a.signed), result)


@encodes_elementwise("llvm.intr.ctlz", "llvm.intr.cttz", attributes={"is_zero_poison"})
def count_zeros(m: Machine, op: Op, a: Scalar) -> Scalar:
    [result] = as_twin(op.name.replace("llvm.intr", "math"), m, op, a)
    if not op.attribute("is_zero_poison", int):
        return result
    return poisoned_if(m.poisons(a.signed.eq(0), "it is given 0: is_zero_poison"), result)


@encodes_elementwise("llvm.intr.bitreverse", "llvm.intr.bswap")
def reverse(m: Machine, op: Op, a: Scalar) -> Scalar:
    step = 8 if op.name.endswith("bswap") else 1
    if a.width % step:
        raise op.invalid("needs whole bytes")
    lows = range(0, a.width, step)
    parts = (a.unsigned // (1 << low) % (1 << step) * (1 << a.width - step - low) for low in lows)
    return Scalar.wrapping(a.type, total(parts), a.poison)


@encodes_elementwise("llvm.intr.fshl", "llvm.intr.fshr")
def funnel_shift(m: Machine, op: Op, high: Scalar, low: Scalar, amount: Scalar) -> Scalar:
    width = high.width
    both, places = high.unsigned * (1 << width) + low.unsigned, amount.unsigned % width
    dropped = width - places if op.name.endswith("l") else places
    poison = high.poison | low.poison | amount.poison
    return Scalar.wrapping(high.type, both // power_of_two(dropped, width), poison)


@encodes_elementwise(*_for_both_signs("{}.sat", "add", "sub", "shl"))
def saturating(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    (signed, operation), poison = _operation(op), a.poison | b.poison
    if operation == "shl":
        reason = "a shift by {} is not below the width of {}"
        poison |= m.poisons(b.unsigned >= a.width, reason, b.unsigned, a.type)
        exact = reading(a, signed) * power_of_two(b.unsigned, a.width - 1)
    else:
        exact = _OPERATIONS[operation](reading(a, signed), reading(b, signed))
    low, high = value_range(a.width, signed)
    return Scalar.wrapping(a.type, minimum(maximum(exact, low), high), poison)


def _with_overflow(m: Machine, op: Op, a: Scalar, b: Scalar) -> list[Scalar]:
    (signed, operation), poison = _operation(op), a.poison | b.poison
    exact = _OPERATIONS[operation](reading(a, signed), reading(b, signed))
    overflows = ~fits(exact, a.width, signed)
    return [Scalar.wrapping(a.type, exact, poison), Scalar.boolean(overflows, poison)]


@encodes(*_for_both_signs("{}.with.overflow", *_OPERATIONS), traits={Pure})
def with_overflow(m: Machine, op: Op, a: Data, b: Data) -> Data:
    return pointwise_pair(m, op, _with_overflow, a, b)


@encodes_elementwise(*_for_both_signs("{}", "cmp"))
def three_way(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    left, right = (reading(x, signed=_operation(op)[0]) for x in (a, b))
    order = ite(left < right, -1, ite(left > right, 1, 0))
    return Scalar.wrapping(result_type(op), order, a.poison | b.poison)
