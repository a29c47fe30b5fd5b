"""Matrix products and convolutions."""

from collections.abc import Callable, Sequence

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.tosa.arithmetic import converted, is_float, summed
from mlir_encodings.dialects.tosa.operands import (
    ZERO_POINTS,
    refuse_unsigned,
    require_rank,
    shaped,
    zero_points,
)
from mlir_encodings.dialects.tosa.tolerance import encodes_inexact
from mlir_encodings.dialects.tosa.windows import Windows, per_axis
from mlir_encodings.ir import FloatType, IntegerType, Op
from mlir_encodings.machine import Machine
from mlir_encodings.terms import TRUE, Term, all_of, floats, ite
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import result_type
from mlir_encodings.values.windows import Index, fresh_index, same_index, within

Factors = Callable[[Index, Index], tuple[Index, Term, Index]]
"""At one point of an element's sum: the input's index, whether that is inside, the weight's."""

_OF_ANY = {"acc_type", "local_bound", "stride", ZERO_POINTS}
_SLIDING = {*_OF_ANY, "pad", "dilation"}


def _dot_products(
    m: Machine,
    op: Op,
    operands: Sequence[Tensor],
    bias: Tensor | None,
    shape: Index,
    extents: Index,
    factors: Factors,
) -> Tensor:
    """`operands` are the input, the weights, and perhaps their zero points."""
    refuse_unsigned(op)
    source, weights, *given = operands
    type, types = result_type(op), (source.element_type, weights.element_type)
    names = ("a_zp", "b_zp") if bias is None else ("input_zp", "weight_zp")
    zeros = zero_points(m, op, given, **dict(zip(names, types, strict=True)))
    wide = op.attributes.get("acc_type", type)
    if not isinstance(wide, IntegerType | FloatType):
        raise op.unsupported(f"with the accumulator {wide}")
    shape = shaped(m, op, shape, source, weights)
    if bias is not None:
        require_rank(op, 1, bias)
        [count] = bias.shape
        m.require(count.eq(1) | count.eq(shape[-1]), "{} biases do not fit {}", count, shape)

    def centred(x: Scalar, zero: Scalar) -> Scalar:
        x = converted(m, x, wide)
        return x if is_float(x) else scalar_op(m, "arith.subi", x, converted(m, zero, wide))

    def element(at: Index) -> Scalar:
        def term(point: Index) -> Scalar:
            position, is_inside, place = factors(at, point)
            x, weight = choose(is_inside, source.at(position), zeros[0]), weights.at(place)
            if is_float(x) and is_inside is not TRUE:
                is_endless = floats.is_nan(weight.value) | floats.is_infinite(weight.value)
                m.doubt_if(~is_inside & is_endless, "the padding need not be multiplied")
            name = "arith.mulf" if is_float(x) else "arith.muli"
            return scalar_op(m, name, centred(x, zeros[0]), centred(weight, zeros[1]))

        start = Scalar.constant(wide, 0)
        if bias is not None:
            channel = at[-1] if bias.shape == shape[-1:] else ite(bias.shape[0].eq(1), 0, at[-1])
            start = converted(m, bias.at([channel]), wide)
        largest = 1 << sum(each.width for each in types)
        return converted(m, summed(m, extents, start, term, largest), type)

    sums = m.tabulate(shape, type, element)
    return sums if bias is None else _with_zero_added_last(m, sums, bias)


def _with_zero_added_last(m: Machine, sums: Tensor, bias: Tensor) -> Tensor:
    """A sum that starts from `0.0` is never `-0.0`, so adding a bias of zero last changes nothing.

    A proof that has given the sum a name no longer sees that, and is offered both spellings.
    """
    zero = Scalar.constant(sums.element_type, 0)
    if not is_float(zero) or bias.at(fresh_index(bias.shape, "i")).element is not zero.element:
        return sums

    def element(at: Index) -> Scalar:
        added = scalar_op(m, "arith.addf", sums.at(at), zero)
        return choose(m.choose("adding a zero last"), added, sums.at(at))

    return (
        sums if m.inputs.concrete or not m.is_source else m.tabulate(sums.shape, zero.type, element)
    )


def _require_same(m: Machine, first: Index, second: Index) -> None:
    m.require(same_index(first, second), "the sizes {} and {} differ", first, second)


@encodes_inexact("tosa.matmul", attributes={ZERO_POINTS})
def matmul(m: Machine, op: Op, a: Tensor, b: Tensor, *zeros: Tensor) -> Tensor:
    require_rank(op, 3, a, b)
    _require_same(m, a.shape[::2], b.shape[:2])

    def factors(at: Index, point: Index) -> tuple[Index, Term, Index]:
        return at[:2] + point, TRUE, (at[0], *point, at[2])

    shape = a.shape[:2] + b.shape[2:]
    return _dot_products(m, op, (a, b, *zeros), None, shape, a.shape[2:], factors)


@encodes_inexact("tosa.fully_connected", attributes={ZERO_POINTS})
def fully_connected(m: Machine, op: Op, source: Tensor, weights: Tensor, bias: Tensor) -> Tensor:
    require_rank(op, 2, source, weights)
    _require_same(m, source.shape[1:], weights.shape[1:])

    def factors(at: Index, point: Index) -> tuple[Index, Term, Index]:
        return at[:1] + point, TRUE, at[1:] + point

    shape = source.shape[0], weights.shape[0]
    return _dot_products(m, op, (source, weights), bias, shape, source.shape[1:], factors)


@encodes_inexact("tosa.conv2d", "tosa.conv3d", attributes=_SLIDING)
def convolution(
    m: Machine, op: Op, source: Tensor, weights: Tensor, bias: Tensor, *zeros: Tensor
) -> Tensor:
    require_rank(op, 4 if op.name == "tosa.conv2d" else 5, source, weights)
    _require_same(m, source.shape[-1:], weights.shape[-1:])
    windows = Windows(m, op, source.shape[1:-1], weights.shape[1:-1])

    def factors(at: Index, point: Index) -> tuple[Index, Term, Index]:
        position, is_inside = windows.position(at[1:-1], point[:-1])
        return (at[0], *position, point[-1]), is_inside, (at[-1], *point)

    shape = source.shape[0], *windows.shape, weights.shape[0]
    return _dot_products(m, op, (source, weights, *zeros), bias, shape, weights.shape[1:], factors)


@encodes_inexact("tosa.depthwise_conv2d", attributes=_SLIDING)
def depthwise(
    m: Machine, op: Op, source: Tensor, weights: Tensor, bias: Tensor, *zeros: Tensor
) -> Tensor:
    require_rank(op, 4, source, weights)
    _require_same(m, source.shape[3:], weights.shape[2:3])
    windows, copies = Windows(m, op, source.shape[1:3], weights.shape[:2]), weights.shape[3]

    def factors(at: Index, point: Index) -> tuple[Index, Term, Index]:
        (position, is_inside), channel = windows.position(at[1:3], point), at[3] // copies
        return (at[0], *position, channel), is_inside, (*point, channel, at[3] % copies)

    shape = source.shape[0], *windows.shape, source.shape[3] * copies
    return _dot_products(m, op, (source, weights, *zeros), bias, shape, weights.shape[:2], factors)


@encodes_inexact("tosa.transpose_conv2d", attributes={*_OF_ANY, "out_pad", "out_shape"})
def transposed(
    m: Machine, op: Op, source: Tensor, weights: Tensor, bias: Tensor, *zeros: Tensor
) -> Tensor:
    require_rank(op, 4, source, weights)
    _require_same(m, source.shape[3:], weights.shape[3:])
    pad, strides = per_axis(op, "out_pad", 4, least=None), per_axis(op, "stride", 2)
    sizes, kernel = source.shape[1:3], weights.shape[1:3]
    is_thin = all_of(kernel[at // 2] > -amount for at, amount in enumerate(pad))
    m.require(is_thin, "the padding takes away a whole kernel")

    def factors(at: Index, point: Index) -> tuple[Index, Term, Index]:
        spread = [at[1 + n] - pad[2 * n] - point[n] for n in (0, 1)]
        position = [spread[n] // strides[n] for n in (0, 1)]
        is_hit = all_of((spread[n] % strides[n]).eq(0) for n in (0, 1))
        return (at[0], *position, point[2]), is_hit & within(position, sizes), (at[3], *point)

    middle = [(sizes[n] - 1) * strides[n] + sum(pad[2 * n : 2 * n + 2]) + kernel[n] for n in (0, 1)]
    shape = source.shape[0], *middle, weights.shape[0]
    return _dot_products(m, op, (source, weights, *zeros), bias, shape, weights.shape[1:], factors)
