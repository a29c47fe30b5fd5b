"""Reductions along one axis."""

import math
from collections.abc import Callable, Sequence

from mlir_encodings.dialects.shared.reals import Real
from mlir_encodings.dialects.tosa.arithmetic import (
    Terms,
    converted,
    extreme,
    extreme_op,
    folded,
    is_float,
    neutral,
    summed,
)
from mlir_encodings.dialects.tosa.operands import axis_of, ignores_nans, refuse_unsigned, shaped
from mlir_encodings.dialects.tosa.tolerance import encodes_inexact
from mlir_encodings.ir import BF16, F32, FloatType, Op
from mlir_encodings.ir.traits import Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE, fits
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index


def _along_axis(
    m: Machine, op: Op, source: Tensor, fold: Callable[[Index, Terms], Scalar], kept: Index = (ONE,)
) -> Tensor:
    """`kept` takes the place of the axis in the result's shape."""
    refuse_unsigned(op)
    axis, sizes = axis_of(op, source), source.shape

    def element(at: Index) -> Scalar:
        before, after = at[:axis], at[axis + len(kept) :]
        return fold((sizes[axis],), lambda point: source.at(before + point + after))

    shape = shaped(m, op, sizes[:axis] + kept + sizes[axis + 1 :], source)
    return m.tabulate(shape, result_type(op), element)


@encodes_inexact(
    "tosa.reduce_all", "tosa.reduce_any", "tosa.reduce_product", "tosa.reduce_prod",
    attributes={"axis"},
)  # fmt: skip
def combine(m: Machine, op: Op, source: Tensor) -> Tensor:
    product = "arith.mulf" if isinstance(source.element_type, FloatType) else "arith.muli"
    name = {"tosa.reduce_all": "arith.andi", "tosa.reduce_any": "arith.ori"}.get(op.name, product)
    start = neutral(name, source.element_type)
    return _along_axis(m, op, source, lambda extents, term: folded(m, name, extents, start, term))


@encodes_inexact("tosa.reduce_sum", attributes={"axis"})
def total(m: Machine, op: Op, source: Tensor) -> Tensor:
    type = source.element_type
    zero = Scalar.constant(F32 if type == BF16 else type, 0)

    def fold(extents: Index, term: Terms) -> Scalar:
        def widened(point: Index) -> Scalar:
            return converted(m, term(point), zero.type)

        return converted(m, summed(m, extents, zero, widened, 1 << type.width - 1), type)

    return _along_axis(m, op, source, fold)


@encodes_inexact("tosa.reduce_max", "tosa.reduce_min", attributes={"axis", "nan_mode"})
def extremum(m: Machine, op: Op, source: Tensor) -> Tensor:
    def fold(extents: Index, term: Terms) -> Scalar:
        return extreme(m, op.name[-3:], source.element_type, extents, term, ignores_nans(op))

    return _along_axis(m, op, source, fold)


@encodes("tosa.argmax", attributes={"axis", "nan_mode"}, traits={Pure})
def argmax(m: Machine, op: Op, source: Tensor) -> Tensor:
    """The first of the greatest. A NaN is greatest, or else is passed over."""
    type, least = (
        result_type(op),
        neutral(extreme_op(m, "max", source.element_type), source.element_type),
    )
    skips = is_float(least) and ignores_nans(op)
    last = source.shape[axis_of(op, source)] - 1
    m.require(fits(last, type.width), "the index {} does not fit {}", last, type)

    def fold(extents: Index, term: Terms) -> Scalar:
        def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
            new, best = term(point), held[1]
            if is_float(new):
                x, y = Real(m, new), Real(m, best)
                wins = (x > y) | (y.is_nan & ~x.is_nan if skips else x.is_nan & ~y.is_nan)
            else:
                wins = new.signed > best.signed
            picked = [
                choose(wins, Scalar.wrapping(type, point[0]), held[0]),
                choose(wins, new, best),
            ]
            return [Scalar(x.type, x.value, x.poison | new.poison | best.poison) for x in picked]

        start = Scalar.constant(least.type, math.nan) if skips else least
        return m.reduce(extents, [Scalar.constant(type, 0), start], step, ordered=True)[0]

    return _along_axis(m, op, source, fold, kept=())
