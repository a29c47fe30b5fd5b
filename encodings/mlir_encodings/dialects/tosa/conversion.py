"""Casts, fixed-point rescaling and tables."""

import math
from collections.abc import Sequence

from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.constants import constant_tensor
from mlir_encodings.dialects.shared.reals import Real
from mlir_encodings.dialects.tosa.arithmetic import (
    checked,
    converted,
    is_float,
    number,
    saturated,
    scaled,
)
from mlir_encodings.dialects.tosa.elementwise import on_elements
from mlir_encodings.dialects.tosa.operands import (
    only_element,
    pointwise,
    refuse_unsigned,
    require_rank,
    require_unless_poison,
    shaped,
    word,
)
from mlir_encodings.ir import F32, I1, Elements, FloatType, IntegerType, Op, TensorType
from mlir_encodings.ir.traits import Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes, encodes_elementwise
from mlir_encodings.terms import FALSE, TRUE, ZERO, Term, fits, floats, integer, power_of_two
from mlir_encodings.terms.integers import value_range
from mlir_encodings.values import Scalar, Tensor, choose
from mlir_encodings.values.typing_rules import is_unsigned, result_type
from mlir_encodings.values.windows import Index

_I32 = IntegerType(32)
_ROUNDING = {"rounding_mode", "double_round"}


@on_elements("tosa.cast", any_sign=True)
def cast(m: Machine, op: Op, x: Scalar) -> Scalar:
    type = result_type(op)
    if type == I1:
        return Scalar.boolean(~Real(m, x).equals(0) if is_float(x) else x.truth, x.poison)
    if not is_float(x):
        whole = number(x, is_unsigned(op.operands[0].type))
        if isinstance(type, FloatType):
            return Scalar(type, floats.integer_to_float(whole, type), x.poison)
        return Scalar.wrapping(type, whole, x.poison)
    if isinstance(type, FloatType):
        return converted(m, x, type)
    require_unless_poison(m, [x], ~floats.is_nan(x.value), "a NaN is cast to an integer")
    x = converted(m, x, F32) if x.width <= 8 else x
    return _nearest_integer(
        Real(m, x).apply("math.roundeven"), type, is_unsigned(op.results[0].type)
    )


def _nearest_integer(whole: Real, type: IntegerType, unsigned: bool) -> Scalar:
    """It saturates as a float, as far as the format has the ends of the range."""
    low, high = value_range(type.width, not unsigned)
    has_low, has_high = (floats.literal_value(whole.like(n).scalar.value) == n for n in (low, high))
    inside = whole.apply("arith.minimumf", high) if has_high else whole
    inside = inside.apply("arith.maximumf", low) if has_low else inside
    name = "arith.fptoui" if unsigned else "arith.fptosi"
    result = scalar_op(whole.m, name, inside.scalar, type=type)
    if not has_high:
        result = choose(~(whole < high + 1), Scalar.constant(type, high), result)
    if not has_low:
        result = choose(whole.equals(-math.inf), Scalar.constant(type, low), result)
    return Scalar(type, result.value, result.poison | whole.scalar.poison)


def _rounds_twice(op: Op) -> bool:
    if "rounding_mode" not in op.attributes:
        return bool(op.attribute("double_round", int))
    return word(op, "rounding_mode", "SINGLE_ROUND", "DOUBLE_ROUND") == "DOUBLE_ROUND"


@encodes_elementwise("tosa.apply_scale", attributes=_ROUNDING)
def apply_scale(m: Machine, op: Op, x: Scalar, multiplier: Scalar, shift: Scalar) -> Scalar:
    """The specification has no such op, so it is what it is lowered to, and requires nothing."""
    too_far = m.poisons(shift.unsigned > 63, "a shift by {} is not below 64", shift.unsigned)
    exact = scaled(x.signed, multiplier.signed, shift.unsigned, _rounds_twice(op))
    return Scalar.wrapping(
        result_type(op), exact, x.poison | multiplier.poison | shift.poison | too_far
    )


def _listed(values: Sequence[int], width: int) -> Tensor:
    type = TensorType((len(values),), IntegerType(width))
    return constant_tensor(Elements(type, tuple(value % (1 << width) for value in values)))


def _parameters(op: Op) -> list[Tensor]:
    """As MLIR 19 writes them."""
    zeros = [_listed([op.attribute(name, int)], 32) for name in ("input_zp", "output_zp")]
    return [_listed(op.integers("multiplier"), 32), _listed(op.integers("shift"), 8), *zeros]


@encodes(
    "tosa.rescale",
    attributes={
        *_ROUNDING, "scale32", "per_channel", "input_unsigned", "output_unsigned", "multiplier",
        "shift", "input_zp", "output_zp",
    },
    traits={Pure},
)  # fmt: skip
def rescale(m: Machine, op: Op, source: Tensor, *given: Tensor) -> Tensor:
    if len(given) not in (0, 4):
        raise op.invalid("needs a multiplier, a shift and two zero points")
    multipliers, shifts, *zeros = given or _parameters(op)
    require_rank(op, 1, multipliers, shifts)
    type, shape = result_type(op), shaped(m, op, source.shape, source)
    before, after = (only_element(m, zero) for zero in zeros)
    reads_unsigned = op.attribute("input_unsigned", int, 0) or is_unsigned(op.operands[0].type)
    gives_unsigned = op.attribute("output_unsigned", int, 0) or is_unsigned(op.results[0].type)
    is_wide, per_channel = op.attribute("scale32", int), op.attribute("per_channel", int)
    count = shape[-1] if per_channel and shape else integer(1)
    enough = multipliers.shape[0].eq(count) & shifts.shape[0].eq(count)
    m.require(enough, "there must be {} multipliers and shifts", count)
    if _rounds_twice(op) and not is_wide:
        raise op.unsupported("that rounds twice with a 16-bit multiplier")

    for zero, is_unsigned_end in (
        ((before, reads_unsigned), (after, gives_unsigned)) if given else ()
    ):
        is_middle = zero.unsigned.eq(1 << 15) if zero.width == 16 and is_unsigned_end else FALSE
        is_allowed = TRUE if zero.width == 8 else zero.signed.eq(0) | is_middle
        m.require(is_allowed, "{} cannot be a zero point of {}", zero.signed, zero.type)

    def reading(x: Scalar, as_unsigned: int) -> Term:
        return x.unsigned if as_unsigned else x.signed

    def element(at: Index) -> Scalar:
        channel = at[-1:] if per_channel and at else (ZERO,)
        x, multiplier, shift = source.at(at), multipliers.at(channel), shifts.at(channel)
        value = reading(x, reads_unsigned) - reading(before, reads_unsigned)
        factor, places = multiplier.signed, shift.unsigned
        is_scale = (factor >= 0) & (places >= 2) & (places <= 62)
        reason = "{} >> {} is not a scale"
        require_unless_poison(m, (multiplier, shift), is_scale, reason, factor, shift.signed)
        operands = x, before, multiplier, shift
        exact = scaled(value, factor, places, _rounds_twice(op))
        if is_wide:
            limit = power_of_two(places, 63) // 2
            reason = "{} is too large to be scaled with a shift by {}"
            inside = (-limit <= value) & (value < limit)
            require_unless_poison(m, operands, inside, reason, value, places)
        else:
            checked(m, _I32, exact, *operands)
        moved = Scalar.wrapping(_I32, exact).signed + reading(after, gives_unsigned)
        return saturated(type, checked(m, _I32, moved, *operands, after), not gives_unsigned)

    return m.tabulate(shape, type, element)


@encodes("tosa.table", traits={Pure})
def table(m: Machine, op: Op, source: Tensor, entries: Tensor) -> Tensor:
    refuse_unsigned(op)
    require_rank(op, 1, entries)
    type, length = result_type(op), {8: 256, 16: 513}.get(source.element_type.width)
    if length is None or isinstance(type, FloatType):
        raise op.unsupported(f"on {source.element_type}")
    m.require(entries.shape[0].eq(length), "the table must have {} entries", length)

    def element(x: Scalar) -> Scalar:
        position = m.index(x) + (1 << x.width - 1)
        if length == 256:
            return converted(m, entries.at([position]), type)
        base, following = (entries.at([position // 128 + step]) for step in (0, 1))
        slope, reason = following.signed - base.signed, "the slope {} does not fit i16"
        require_unless_poison(m, (base, following), fits(slope, 16), reason, slope)
        exact = base.signed * 128 + slope * (position % 128)
        return Scalar.wrapping(type, exact, base.poison | following.poison)

    return pointwise(m, op, [source], element)
