"""The values of floats of 8 bits or fewer, and rounding to them, from `ml_dtypes`.

What is too large becomes an infinity, else NaN, else the largest number, as in LLVM. A format
without NaN still lets one through, for the op to call poison.
"""

import math
from functools import cache
from itertools import pairwise
from typing import Any

from mlir_encodings.ir.types import SCALE, FloatType

_NO_PATTERN = 256
"""Tells a NaN or an infinity that the format lacks from all that it has."""


@cache
def _dtype(format: FloatType) -> Any:
    import ml_dtypes  # It is slow to import, and few programs need it.

    return getattr(ml_dtypes, f"float{format.width}_{format.name[2:].lower()}")


@cache
def values(format: FloatType) -> tuple[float, ...]:
    """By bit pattern."""
    import numpy as np

    return tuple(map(float, np.arange(1 << format.width, dtype=np.uint8).view(_dtype(format))))


@cache
def magnitudes(format: FloatType) -> list[float]:
    """The finite ones, in rising order."""
    return sorted({abs(value) for value in values(format) if math.isfinite(value)})


@cache
def _patterns(format: FloatType) -> dict[str, int]:
    return {value.hex(): bits for bits, value in reversed(list(enumerate(values(format))))}


def to_bits(format: FloatType, value: float) -> int:
    return _patterns(format).get(value.hex(), _NO_PATTERN + (value > 0) + 2 * (value < 0))


@cache
def boundaries(format: FloatType) -> list[float]:
    """For each magnitude, where rounding leaves it for the next."""
    sizes = magnitudes(format)
    beyond = 2 * sizes[-1] - (0 if format == SCALE else sizes[-2])
    return [(low + high) / 2 for low, high in pairwise([*sizes, beyond])]


def round_to(format: FloatType, value: float) -> float:
    if math.isnan(value) or (format == SCALE and math.copysign(1, value) < 0):
        return math.nan
    if format == SCALE and value < boundaries(format)[0]:
        return magnitudes(format)[0]
    return float(_dtype(format)(value))
