"""Sums of products. Both factors are converted to the result's type first."""

import re
from collections.abc import Callable, Sequence

from mlir_encodings.dialects.stablehlo.numbers import applied, converted
from mlir_encodings.dialects.stablehlo.operands import (
    Numbers,
    Padding,
    number,
    others,
    padding_of,
    picked,
    placed,
    steps,
)
from mlir_encodings.dialects.stablehlo.shapes import padded
from mlir_encodings.dialects.stablehlo.windows import covered, positions
from mlir_encodings.dialects.tensor.shapes import result_shape
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import ONE, ZERO, integer
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index, same_index

Factors = Callable[[Index, Index], tuple[Scalar, Scalar]]
"""The two that one element of the result multiplies at one point of its sum."""
_DOT = [
    f"{side}_{role}_dimensions" for role in ("batching", "contracting") for side in ("lhs", "rhs")
]
_CONVOLUTION = {
    "batch_group_count", "dimension_numbers", "feature_group_count", "lhs_dilation",
    "precision_config", "rhs_dilation", "window_reversal", "window_strides",
}  # fmt: skip
_LAYOUTS = re.compile(r"\[([^\]]*)\]\s*x\s*\[([^\]]*)\]\s*->\s*\[([^\]]*)\]")


def _contraction(m: Machine, op: Op, shape: Index, extents: Index, factors: Factors) -> Tensor:
    type, zero = op.results[0].type, Scalar.constant(result_type(op), 0)

    def element(at: Index) -> Scalar:
        def step(point: Index, held: Sequence[Scalar]) -> list[Scalar]:
            pairs = zip(factors(at, point), op.operands, strict=False)
            term = applied(m, "multiply", type, *(converted(x, y.type, type) for x, y in pairs))
            return [applied(m, "add", type, held[0], term)]

        return (m.reduce(extents, [zero], step) if extents else step((), [zero]))[0]

    return m.tabulate(result_shape(m, op, shape), zero.type, element)


def _dot(m: Machine, op: Op, lhs: Tensor, rhs: Tensor, axes: Sequence[Sequence[int]]) -> Tensor:
    lhs_batch, rhs_batch, lhs_summed, rhs_summed = axes
    ours, theirs = [*lhs_batch, *lhs_summed], [*rhs_batch, *rhs_summed]
    agree = same_index(picked(lhs.shape, ours), picked(rhs.shape, theirs))
    m.require(agree, "the shapes {} and {} cannot be contracted", lhs.shape, rhs.shape)
    lhs_kept = [*lhs_batch, *others(lhs.rank, ours)]
    rhs_free, batch, middle = others(rhs.rank, theirs), len(lhs_batch), len(lhs_kept)

    def factors(at: Index, point: Index) -> tuple[Scalar, Scalar]:
        left = placed((lhs_kept, at[:middle]), (lhs_summed, point))
        right = placed((rhs_batch, at[:batch]), (rhs_free, at[middle:]), (rhs_summed, point))
        return lhs.at(left), rhs.at(right)

    shape = picked(lhs.shape, lhs_kept) + picked(rhs.shape, rhs_free)
    return _contraction(m, op, shape, picked(lhs.shape, lhs_summed), factors)


@encodes(
    "stablehlo.dot_general", attributes={"dot_dimension_numbers", "precision_config"}, traits={Pure}
)
def dot_general(m: Machine, op: Op, lhs: Tensor, rhs: Tensor) -> Tensor:
    return _dot(m, op, lhs, rhs, Numbers(op, "dot_dimension_numbers", _DOT).lists)


@encodes("stablehlo.dot", attributes={"precision_config"}, traits={Pure})
def dot(m: Machine, op: Op, lhs: Tensor, rhs: Tensor) -> Tensor:
    return _dot(m, op, lhs, rhs, [(), (), (lhs.rank - 1,), (0,)])


def _layouts(op: Op) -> list[list[int]]:
    """The axes of the input, the kernel and the result: `b` or `o`, `f` or `i`, then space."""
    found = _LAYOUTS.fullmatch(op.keyword("dimension_numbers"))
    if found is None:
        raise op.unsupported("with these dimension numbers")
    layouts = []
    for text, letters in zip(found.groups(), ("bf", "oi", "bf"), strict=True):
        names = [name.strip() for name in text.split(",")]
        wanted = [*letters, *map(str, range(len(names) - 2))]
        if sorted(names) != sorted(wanted):
            raise op.unsupported("with these dimension numbers")
        layouts.append([names.index(name) for name in wanted])
    return layouts


def _edges(m: Machine, op: Op, count: int, given: Sequence[Tensor]) -> Padding:
    if not given:
        return padding_of(op, count)
    flat = [
        number(m, op, 2, given[0].at([integer(axis), side]), "a size")
        for axis in range(count)
        for side in (ZERO, ONE)
    ]
    return list(zip(flat[::2], flat[1::2], strict=True))


@encodes("stablehlo.convolution", attributes={*_CONVOLUTION, "padding"}, traits={Pure})
@encodes("stablehlo.dynamic_conv", attributes=_CONVOLUTION, traits={Pure})
def convolution(m: Machine, op: Op, lhs: Tensor, rhs: Tensor, *padding: Tensor) -> Tensor:
    lhs_axes, rhs_axes, result_axes = _layouts(op)
    count = lhs.rank - 2
    strides, spacing, dilations = (
        steps(op, name, count) for name in ("window_strides", "lhs_dilation", "rhs_dilation")
    )
    is_reversed = op.integers("window_reversal", ()) or (False,) * count
    feature_groups, batch_groups = (
        op.attribute(f"{name}_group_count", int) for name in ("feature", "batch")
    )
    image = padded(
        Tensor(
            picked(lhs.shape, lhs_axes), lhs.element_type, lambda at: lhs.at(placed((lhs_axes, at)))
        ),
        Scalar.constant(lhs.element_type, 0),
        [(ZERO, ZERO)] * 2 + _edges(m, op, count, padding),
        (1, 1, *spacing),
    )
    batch, features, *space = image.shape
    outputs, inputs, *window = picked(rhs.shape, rhs_axes)
    groups = feature_groups * batch_groups
    fits = features.eq(inputs * feature_groups) & (batch % batch_groups).eq(0)
    reason = "the shapes {} and {} cannot be convolved"
    m.require(fits & (outputs % groups).eq(0), reason, lhs.shape, rhs.shape)

    def factors(at: Index, point: Index) -> tuple[Scalar, Scalar]:
        (row, output, *place), (*offset, input) = picked(at, result_axes), point
        if batch_groups > 1:
            row += output // (outputs // groups) * (batch // groups)
        feature = input + output // (outputs // groups) * inputs if feature_groups > 1 else input
        parts = zip(offset, window, is_reversed, strict=True)
        seen = tuple(size - 1 - part if flips else part for part, size, flips in parts)
        left = image.at((row, feature, *covered(tuple(place), seen, strides, dilations)))
        return left, rhs.at(placed((rhs_axes, (output, input, *offset))))

    places = map(positions, space, window, strides, dilations)
    shape = placed((result_axes, (batch // batch_groups, outputs, *places)))
    return _contraction(m, op, shape, (*window, inputs), factors)
