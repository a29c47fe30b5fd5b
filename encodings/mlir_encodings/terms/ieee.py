"""IEEE 754 arithmetic on Python floats, rounded to nearest even in any format up to `f64`.

For `+ * / sqrt`, computing in `f64` and rounding again is exact, since every narrower format
here has less than half of its precision.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache

from mlir_encodings.ir import F64, FloatType
from mlir_encodings.ir.types import SmallFloatType
from mlir_encodings.terms import small_floats


def _bias(format: FloatType) -> int:
    return (1 << format.exponent_bits - 1) - 1


def largest(format: FloatType) -> float:
    if isinstance(format, SmallFloatType):
        return small_floats.magnitudes(format)[-1]
    return math.ldexp(2 - 2.0 ** (1 - format.precision), _bias(format))


def smallest(format: FloatType) -> float:
    """The least positive subnormal."""
    if isinstance(format, SmallFloatType):
        return next(filter(None, small_floats.magnitudes(format)))
    return math.ldexp(1, 2 - _bias(format) - format.precision)


def round_to(format: FloatType, value: float) -> float:
    if isinstance(format, SmallFloatType):
        return small_floats.round_to(format, value)
    if format.precision == 53 or value == 0 or not math.isfinite(value):
        return value
    exponent = math.frexp(value)[1]
    if exponent > _bias(format) + 1:
        return math.copysign(math.inf, value)
    scale = max(exponent, 2 - _bias(format)) - format.precision
    rounded = math.ldexp(round(math.ldexp(abs(value), -scale)), scale)
    return math.copysign(math.inf if rounded > largest(format) else rounded, value)


def round_exact(format: FloatType, value: Fraction | int) -> float:
    """One rounding of an exact number."""
    if isinstance(format, SmallFloatType):
        return small_floats.round_to(format, round_exact(F64, value))
    size = abs(Fraction(value))
    if size == 0:
        return 0.0
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent += size >= Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, 2 - _bias(format)) - format.precision)
    rounded = round(size / unit) * unit
    magnitude = math.inf if rounded > largest(format) else float(rounded)
    return -magnitude if value < 0 else magnitude


def from_bits(format: FloatType, bits: int) -> float:
    if isinstance(format, SmallFloatType):
        return small_floats.values(format)[bits % (1 << format.width)]
    fraction_bits = format.precision - 1
    fraction = bits & ((1 << fraction_bits) - 1)
    exponent = (bits >> fraction_bits) & ((1 << format.exponent_bits) - 1)
    if exponent == (1 << format.exponent_bits) - 1:
        magnitude = math.nan if fraction else math.inf
    else:
        significand = fraction | (1 << fraction_bits if exponent else 0)
        magnitude = math.ldexp(significand, max(exponent, 1) - _bias(format) - fraction_bits)
    return -magnitude if (bits >> format.width - 1) & 1 else magnitude


def to_bits(format: FloatType, value: float) -> int:
    """The unsigned bit pattern. Every NaN gives the positive quiet one."""
    if isinstance(format, SmallFloatType):
        return small_floats.to_bits(format, value)
    fraction_bits = format.precision - 1
    infinity = ((1 << format.exponent_bits) - 1) << fraction_bits
    if math.isnan(value):
        return infinity | 1 << fraction_bits - 1
    sign = 1 << format.width - 1 if math.copysign(1, value) < 0 else 0
    if value == 0 or math.isinf(value):
        return sign | (infinity if value else 0)
    exponent = max(math.frexp(value)[1] - 1, 1 - _bias(format))
    significand = int(math.ldexp(abs(value), fraction_bits - exponent))
    return sign | ((exponent + _bias(format) - 1 << fraction_bits) + significand)


def divide(left: float, right: float) -> float:
    if right != 0:
        return left / right
    if left == 0 or math.isnan(left):
        return math.nan
    return math.copysign(math.inf, left) * math.copysign(1, right)


def remainder(left: float, right: float) -> float:
    """C's `fmod`."""
    return math.nan if right == 0 or math.isinf(left) else math.fmod(left, right)


def square_root(value: float) -> float:
    return math.nan if value < 0 else math.sqrt(value)


def fused_multiply_add(format: FloatType, left: float, right: float, addend: float) -> float:
    if not (math.isfinite(left) and math.isfinite(right)) or left == 0 or right == 0:
        return round_to(format, left * right + addend)
    if not math.isfinite(addend):
        return addend
    return round_exact(format, Fraction(left) * Fraction(right) + Fraction(addend))


ROUNDINGS: dict[str, Callable[[float], int]] = {
    "RNE": round,
    "RNA": lambda value: math.floor(abs(Fraction(value)) + Fraction(1, 2)),
    "RTN": math.floor,
    "RTP": math.ceil,
    "RTZ": math.trunc,
}
"""Rounding to a whole number, under SMT-LIB's names. The caller restores the sign."""


def round_to_integral(value: float, mode: str) -> float:
    return math.copysign(ROUNDINGS[mode](value), value) if math.isfinite(value) else value


@cache
def is_within(old: FloatType, new: FloatType) -> bool:
    """Whether `new` has every value of `old`."""
    if isinstance(old, SmallFloatType):
        kept = (round_to(new, value).hex() == value.hex() for value in small_floats.values(old))
        return all(kept)
    is_wider = old.precision <= new.precision and old.exponent_bits <= new.exponent_bits
    return is_wider and not isinstance(new, SmallFloatType)
