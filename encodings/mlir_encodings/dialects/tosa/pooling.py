"""Pooling. The padding is no part of a window."""

import math
from collections.abc import Callable

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.tosa.arithmetic import (
    Terms,
    checked,
    converted,
    extreme,
    extreme_op,
    neutral,
    saturated,
    scaled,
    summed,
)
from mlir_encodings.dialects.tosa.operands import (
    ZERO_POINTS,
    ignores_nans,
    refuse_unsigned,
    require_rank,
    shaped,
    zero_points,
)
from mlir_encodings.dialects.tosa.tolerance import encodes_inexact
from mlir_encodings.dialects.tosa.windows import Windows, per_axis
from mlir_encodings.ir import FloatType, IntegerType, Op
from mlir_encodings.machine import Machine
from mlir_encodings.terms import Term, boolean, floats, integer, power_of_two, wrap
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index

_WINDOW = {"kernel", "stride", "pad"}


def _pooled(
    m: Machine, op: Op, source: Tensor, idle: Scalar, fold: Callable[[Index, Terms, Term], Scalar]
) -> Tensor:
    """`fold` gets a window's extents, its elements with `idle` outside, and how many are inside."""
    require_rank(op, 4, source)
    sizes = per_axis(op, "kernel", 2)
    kernel = tuple(map(integer, sizes))
    windows = Windows(m, op, source.shape[1:3], kernel, dilates=False)
    is_thin = all(n < sizes[at // 2] for at, n in enumerate(op.integers("pad")))
    m.require(boolean(is_thin), "the padding is as wide as the kernel")

    def element(at: Index) -> Scalar:
        def term(offset: Index) -> Scalar:
            position, is_inside = windows.position(at[1:3], offset)
            return choose(is_inside, source.at((at[0], *position, at[3])), idle)

        return fold(kernel, term, windows.count(at[1:3]))

    shape = shaped(m, op, (source.shape[0], *windows.shape, source.shape[3]), source)
    return m.tabulate(shape, result_type(op), element)


@encodes_inexact("tosa.max_pool2d", attributes={*_WINDOW, "nan_mode"})
def max_pool(m: Machine, op: Op, source: Tensor) -> Tensor:
    type = source.element_type
    skips = isinstance(type, FloatType) and ignores_nans(op)
    idle = Scalar.constant(type, math.nan) if skips else neutral(extreme_op(m, "max", type), type)
    return _pooled(
        m, op, source, idle, lambda kernel, term, _: extreme(m, "max", type, kernel, term, skips)
    )


@encodes_inexact("tosa.avg_pool2d", attributes={*_WINDOW, "acc_type", ZERO_POINTS})
def average_pool(m: Machine, op: Op, source: Tensor, *given: Tensor) -> Tensor:
    refuse_unsigned(op)
    type, wide = result_type(op), op.attributes.get("acc_type")
    if not isinstance(wide, IntegerType | FloatType):
        raise op.invalid("needs the attribute 'acc_type'")
    before, after = zero_points(m, op, given, input_zp=source.element_type, output_zp=type)

    def mean(kernel: Index, term: Terms, count: Term) -> Scalar:
        def widened(offset: Index) -> Scalar:
            return converted(m, term(offset), wide)

        total = summed(m, kernel, Scalar.constant(wide, 0), widened, 1 << type.width)
        if isinstance(wide, FloatType):
            divisor = Scalar(wide, floats.integer_to_float(count, wide))
            return converted(m, scalar_op(m, "arith.divf", total, divisor), type)
        centred = checked(m, wide, total.signed - count * before.signed, total, before)
        bits = 32 - scalar_op(m, "math.ctlz", Scalar.wrapping(IntegerType(32), count - 1)).signed
        multiplier = wrap(((1 << 30) + 1) * power_of_two(bits, 63) // count, 32)
        exact = wrap(scaled(centred.signed, multiplier, bits + 30), 32) + after.signed
        return saturated(type, Scalar.wrapping(wide, exact, centred.poison | after.poison))

    return _pooled(m, op, source, Scalar.constant(source.element_type, 0), mean)
