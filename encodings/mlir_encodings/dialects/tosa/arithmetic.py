"""The helpers of TOSA's pseudocode: checked sums, extremes and fixed-point scaling."""

import math
from collections.abc import Callable, Sequence

from mlir_encodings.dialects.shared.composing import neutral_elements, scalar_op
from mlir_encodings.dialects.shared.reals import Real
from mlir_encodings.dialects.tosa.operands import require_unless_poison
from mlir_encodings.ir import I1, DialectAttribute, FloatType, ScalarType
from mlir_encodings.machine import Machine
from mlir_encodings.terms import (
    ONE,
    ZERO,
    Term,
    any_of,
    fits,
    floats,
    ite,
    maximum,
    minimum,
    power_of_two,
    product,
    wrap,
)
from mlir_encodings.terms.integers import value_range
from mlir_encodings.values import Scalar, choose
from mlir_encodings.values.typing_rules import is_unsigned
from mlir_encodings.values.windows import Index

Terms = Callable[[Index], Scalar]
"""The term of a reduction at each of its points."""


def is_float(x: Scalar) -> bool:
    return isinstance(x.type, FloatType)


def number(x: Scalar, is_unsigned: bool = False) -> Term:
    return x.unsigned if is_unsigned or x.type == I1 else x.signed


def converted(m: Machine, x: Scalar, type: ScalarType) -> Scalar:
    """An integer as another integer, or a float as another float."""
    if x.type == type:
        return x
    if is_float(x) != isinstance(type, FloatType):
        raise m.op.unsupported(f"from {x.type} to {type}")
    if is_float(x):
        return scalar_op(m, "arith.extf" if type.width > x.width else "arith.truncf", x, type=type)
    return Scalar.wrapping(type, number(x), x.poison)


def checked(m: Machine, type: ScalarType, exact: Term, *operands: Scalar) -> Scalar:
    """`exact`, which must fit."""
    require_unless_poison(m, operands, fits(exact, type.width), "{} does not fit {}", exact, type)
    return Scalar.wrapping(type, exact, any_of(x.poison for x in operands))


def saturated(type: ScalarType, x: Scalar, is_signed: bool = True) -> Scalar:
    low, high = value_range(type.width, is_signed)
    return Scalar.wrapping(type, minimum(maximum(x.signed, low), high), x.poison)


def folded(m: Machine, combiner: str, extents: Index, start: Scalar, term: Terms) -> Scalar:
    def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
        return [scalar_op(m, combiner, held[0], term(point))]

    return m.reduce(extents, [start], step)[0]


def summed(m: Machine, extents: Index, start: Scalar, term: Terms, largest: int) -> Scalar:
    """The terms, none above `largest` in size, are added up in order, and `start` comes last.

    No partial sum of integers may overflow. To floats, `start` is one more term in any order.
    """
    if is_float(start):
        return folded(m, "arith.addf", extents, start, term)
    if largest * product(extents).high < 1 << start.width - 1:
        # Only the last addition can overflow, and the order is then free.
        total = folded(m, "arith.addi", extents, start, term)
        before = wrap(total.signed - start.signed, start.width)
        checked(m, start.type, before + start.signed, total)
        return total

    def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
        flag = DialectAttribute("arith.overflow", "nsw")
        return [
            scalar_op(m, "arith.addi", held[0], term(point), attributes={"overflowFlags": flag})
        ]

    [total] = m.reduce(extents, [Scalar.constant(start.type, 0)], step, ordered=True)
    m.require(~total.poison, "a partial sum does not fit {}, or a term is poison", start.type)
    return checked(m, start.type, total.signed + start.signed, total, start)


def extreme_op(m: Machine, kind: str, type: ScalarType) -> str:
    """For `max` or `min`, of the elements of the running op's first operand."""
    suffix = (
        "imumf"
        if isinstance(type, FloatType)
        else "ui"
        if is_unsigned(m.op.operands[0].type)
        else "si"
    )
    return f"arith.{kind}{suffix}"


def neutral(combiner: str, type: ScalarType) -> Scalar:
    return Scalar.constant(type, neutral_elements(type)[combiner.removeprefix("arith.")])


def with_either_zero(m: Machine, x: Scalar) -> Scalar:
    """A maximum, a minimum or a clamp that is zero may have either sign."""
    if not isinstance(x.type, FloatType):
        return x
    # Two choices rather than one flip, so that making them again changes nothing.
    is_own, is_negative = (
        m.choose(f"{x} zero from {m.op.name}") for x in ("another", "a negative")
    )
    zero = ite(is_negative, floats.floating(x.type, -0.0), floats.floating(x.type, 0.0))
    return choose(is_own & Real(m, x).equals(0), Scalar(x.type, zero, x.poison), x)


def extreme(
    m: Machine, kind: str, type: ScalarType, extents: Index, term: Terms, ignores_nans: bool
) -> Scalar:
    """The `max` or `min` of the terms. If it `ignores_nans`, it is NaN only if all of them are."""
    if all(extent is ONE for extent in extents):
        return with_either_zero(m, term((ZERO,) * len(extents)))
    combiner = extreme_op(m, kind, type)
    start = neutral(combiner, type)
    if not (ignores_nans and is_float(start)):
        return with_either_zero(m, folded(m, combiner, extents, start, term))

    def is_nan(point: Index) -> Scalar:
        return Scalar.boolean(floats.is_nan(term(point).value), term(point).poison)

    best = folded(m, combiner, extents, start, lambda at: choose(is_nan(at).truth, start, term(at)))
    none = folded(m, "arith.andi", extents, Scalar.constant(I1, 1), is_nan)
    best = choose(none.truth, Scalar.constant(type, math.nan), best)
    return with_either_zero(m, Scalar(type, best.value, best.poison | none.poison))


def scaled(value: Term, multiplier: Term, shift: Term, rounds_twice: bool = False) -> Term:
    """`value * multiplier / 2 ** shift` in 64 bits, rounded half up."""
    divisor = power_of_two(shift, 63)
    total = wrap(value * multiplier + divisor // 2, 64)
    if rounds_twice:
        total = ite(shift > 31, wrap(total + ite(value >= 0, 1 << 30, -1 << 30), 64), total)
    return total // divisor
