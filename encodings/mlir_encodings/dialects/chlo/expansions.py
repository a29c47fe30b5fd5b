"""The arithmetic that StableHLO's compilers put in the place of each special function."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

from mlir_encodings.dialects.chlo import coefficients as c
from mlir_encodings.dialects.shared.reals import Real
from mlir_encodings.dialects.stablehlo.numbers import sign_of
from mlir_encodings.terms import floats, ieee
from mlir_encodings.values import Scalar


def _is_double(x: Real) -> bool:
    return x.scalar.width == 64


def _largest(x: Real) -> Real:
    format = floats.format_of(x.scalar.value)
    return x.like(ieee.from_bits(format, ieee.to_bits(format, math.inf) - 1))


def _sqrt(x: Real) -> Real:
    return x.apply("math.sqrt")


def _log(x: Real) -> Real:
    return x.apply("math.log")


def _log1p(x: Real) -> Real:
    return x.apply("math.log1p")


def _sign(x: Real) -> Real:
    return replace(x, scalar=Scalar(x.scalar.type, sign_of(x.scalar.value)))


def _clamped(x: Real, bound: float) -> Real:
    return x.apply("arith.maximumf", -bound).apply("arith.minimumf", bound)


def _polynomial(x: Real, coefficients: Sequence[Real | float]) -> Real:
    return reduce(lambda held, next: held * x + next, coefficients[1:], x.like(coefficients[0]))


def _cosine_of_arc(x: Real) -> Real:
    return _sqrt((x.like(1) - x) * (x + 1))


def asin(x: Real) -> Real:
    return x.apply("math.atan2", _cosine_of_arc(x))


def asin_by_halves(x: Real) -> Real:
    half = x.apply("math.atan2", _cosine_of_arc(x) + 1)
    return half + half


def acos(x: Real) -> Real:
    return _cosine_of_arc(x).apply("math.atan2", x)


def atan(x: Real) -> Real:
    return x.apply("math.atan2", 1)


def asinh(x: Real) -> Real:
    size = abs(x)
    near = _log1p(size + size * size / (_sqrt(size * size + 1) + 1))
    return _sign(x) * near.unless(size >= _sqrt(_largest(x)), _log(size) + math.log(2))


def acosh(x: Real) -> Real:
    root = _sqrt(x - 1)
    return _log1p(root * (_sqrt(x + 1) + root)).unless(x >= _largest(x) / 2, _log(x) + math.log(2))


def atanh(x: Real) -> Real:
    return ((_log1p(x) - _log1p(-x)) * 0.5).unless(abs(x) > 1, math.nan)


def _half_powers(x: Real) -> tuple[Real, Real]:
    """e^x / 2 and e^-x / 2, without overflow before the halving."""
    return (x + math.log(0.5)).apply("math.exp"), (x.like(math.log(0.5)) - x).apply("math.exp")


def cosh(x: Real) -> Real:
    up, down = _half_powers(x)
    return up + down


def sinh(x: Real) -> Real:
    (up, down), rise = _half_powers(x), x.apply("math.expm1")
    return (up - down).unless(abs(x) < 1, (rise + rise / (rise + 1)) * 0.5)


def _erf_below_one(x: Real) -> Real:
    if _is_double(x):
        return x * _polynomial(x * x, c.ERF_64_ABOVE) / _polynomial(x * x, c.ERF_64_BELOW)
    return x * _polynomial(x * x, c.ERF_32_SMALL)


def _erfc_from_one(x: Real) -> Real:
    size, square = abs(x), x * x
    decay = (-square).apply("math.exp")
    if _is_double(x):
        near, far = (
            decay * _polynomial(size, above) / _polynomial(size, below)
            for above, below in (
                (c.ERFC_64_NEAR_ABOVE, c.ERFC_64_NEAR_BELOW),
                (c.ERFC_64_FAR_ABOVE, c.ERFC_64_FAR_BELOW),
            )
        )
        tail = far.unless(size < 8, near)
    else:
        near, far = (_polynomial(1 / square, each) for each in (c.ERFC_32_NEAR, c.ERFC_32_FAR))
        tail = decay * (1 / size) * far.unless(size < 2, near)
    tail = tail.unless(-square < -math.log(floats.literal_value(_largest(x).scalar.value)), 0)
    return tail.unless(x < 0, x.like(2) - tail)


def erf(x: Real) -> Real:
    if _is_double(x):
        return (x.like(1) - _erfc_from_one(x)).unless(abs(x) < 1, _erf_below_one(x))
    x = _clamped(x, 4)
    return _clamped(x * _polynomial(x * x, c.ERF_32_ABOVE) / _polynomial(x * x, c.ERF_32_BELOW), 1)


def erfc(x: Real) -> Real:
    return _erfc_from_one(x).unless(abs(x) < 1, x.like(1) - _erf_below_one(x))


def erf_inv(x: Real) -> Real:
    w = -_log1p(x * -x)
    if _is_double(x):
        is_middle, is_tail = w < 6.25, w < 16
        z = (_sqrt(w) - x.like(5).unless(is_tail, 3.25)).unless(is_middle, w - 3.125)
        terms = [x.like(each) for each in c.ERF_INVERSE_64_MIDDLE]
        for holds, rest in ((is_middle, c.ERF_INVERSE_64_TAIL), (is_tail, c.ERF_INVERSE_64_END)):
            pairs = zip(rest, terms, strict=False)
            terms[: len(rest)] = [x.like(other).unless(holds, term) for other, term in pairs]
        shortest, longer = len(c.ERF_INVERSE_64_END), len(c.ERF_INVERSE_64_TAIL)
        ratio = _polynomial(z, terms[:shortest])
        for at, term in enumerate(terms[shortest:], shortest):
            ratio = ratio.unless(is_tail if at < longer else is_middle, ratio * z + term)
    else:
        pairs32 = zip(c.ERF_INVERSE_32_MIDDLE, c.ERF_INVERSE_32_TAIL, strict=True)
        z = (_sqrt(w) - 3).unless(w < 5, w - 2.5)
        ratio = _polynomial(z, [x.like(tail).unless(w < 5, middle) for middle, tail in pairs32])
    return (ratio * x).unless(abs(x).equals(1), x * math.inf)


def _lanczos(x: Real) -> tuple[Real, Real, Real]:
    """z, which is x - 1 or its reflection; the series at z; and log(z + 7.5)."""
    z = (x - 1).unless(x < 0.5, -x)
    terms = (each / (z + n) for n, each in enumerate(c.LANCZOS, 1))
    return z, reduce(Real.__add__, terms, x.like(c.LANCZOS_BASE)), _log1p(z / 7.5) + math.log(7.5)


def lgamma(x: Real) -> Real:
    z, series, log = _lanczos(x)
    direct = (
        (z + 0.5 - (z + 7.5) / log) * log + (math.log(2) + math.log(math.pi)) / 2 + _log(series)
    )
    fraction = abs(x) - abs(x).apply("math.floor")
    fraction = fraction.unless(fraction > 0.5, x.like(1) - fraction)
    log_sine = _log((fraction * math.pi).apply("math.sin"))
    mirrored = x.like(math.log(math.pi)) - log_sine - direct
    mirrored = (-log_sine).unless(abs(log_sine).differs(math.inf), mirrored)
    return direct.unless(x < 0.5, mirrored).unless(abs(x).equals(math.inf), math.inf)


def digamma(x: Real) -> Real:
    z, series, log = _lanczos(x)
    terms = (each / ((z + n) * (z + n)) for n, each in enumerate(c.LANCZOS, 1))
    direct = log + reduce(Real.__sub__, terms, x.like(0)) / series - 7 / (z + 7.5)
    angle = (x + abs((x + 0.5).apply("math.floor"))) * math.pi
    mirrored = direct - angle.apply("math.cos") * math.pi / angle.apply("math.sin")
    is_pole = (x < 0) & x.equals(x.apply("math.floor"))
    return direct.unless(x < 0.5, mirrored).unless(is_pole, math.nan).unless(x.equals(0), -math.inf)


def _chebyshev(x: Real, coefficients: Sequence[float]) -> Real:
    first = second = third = x.like(0)
    for each in coefficients:
        first, second, third = x * first - second + each, first, second
    return (first - third) * 0.5


def bessel_i1e(x: Real) -> Real:
    """Single precision needs only the last terms of each series."""
    size = abs(x)
    near = size * _chebyshev(size * 0.5 - 2, c.BESSEL_NEAR[0 if _is_double(x) else -17 :])
    far = _chebyshev(32 / size - 2, c.BESSEL_FAR[0 if _is_double(x) else -7 :]) / _sqrt(size)
    return _sign(x) * far.unless((size < 8) | size.equals(8), near)
