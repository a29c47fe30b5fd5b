"""Complex arithmetic. MLIR defines no rounding for it, so each op is the formula that MLIR 22
lowers it to, special cases and all. Where it has two, the op may take either.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import reduce

from mlir_encodings.dialects.arith.fastmath import FASTMATH, fastmath_flags, float_poison
from mlir_encodings.dialects.shared.composing import scalar_op
from mlir_encodings.dialects.shared.reals import Real
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import Operator
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.terms import Term
from mlir_encodings.values import Scalar

Pair = tuple[Real, Real]
"""The real part and the imaginary one."""

_TEXTBOOK = "the textbook formula"
_COSINE_SERIES = (
    4.7377507964246204691685e-14, -1.1470284843425359765671e-11, 2.0876754287081521758361e-9,
    -2.7557319214999787979814e-7, 2.4801587301570552304991e-5, -1.3888888888888872993737e-3,
    4.1666666666666666609054e-2,
)  # fmt: skip
"""In y^2, for (cos y - 1 + y^2 / 2) / y^4, while y^2 is below (pi / 4)^2."""


def _unless(z: Pair, condition: Term, other: Sequence[Real | float]) -> Pair:
    return z[0].unless(condition, other[0]), z[1].unless(condition, other[1])


def _with_sign(size: Real | float, sign: Real) -> Real:
    return sign.like(size).apply("math.copysign", sign)


def _is_infinite(x: Real) -> Term:
    return abs(x).equals(math.inf)


def _sizes(x: Real, y: Real) -> Pair:
    """The greater magnitude and the lesser. Their ratio may be NaN whatever the flags promise."""
    x, y = (replace(abs(part), flags=part.flags - {"nnan", "ninf"}) for part in (x, y))
    return x.apply("arith.maximumf", y), x.apply("arith.minimumf", y)


def _stretch(big: Real, small: Real) -> Real:
    """(|z| / big)^2."""
    ratio = small / big
    return ratio * ratio + 1


def _or_else(value: Real, fallback: Real) -> Real:
    return value.unless(value.is_nan, fallback)


def _modulus(x: Real, y: Real) -> Real:
    big, small = _sizes(x, y)
    return replace(_or_else(big * _stretch(big, small).apply("math.sqrt"), small), flags=x.flags)


def _abs(x: Real, y: Real) -> Real:
    return _modulus(x, y).unless(x.m.choose(_TEXTBOOK), (x * x + y * y).apply("math.sqrt"))


def _angle(x: Real, y: Real) -> Real:
    return y.apply("math.atan2", x)


def _turned(size: Real, angle: Real) -> Pair:
    return size * angle.apply("math.cos"), size * angle.apply("math.sin")


def _product(a: Real, b: Real, c: Real, d: Real) -> Pair:
    return a * c - b * d, b * c + a * d


def _mul(a: Real, b: Real, c: Real, d: Real) -> Pair:
    x, y = _product(a, b, c, d)
    has_numbers = ~(a.is_nan & b.is_nan) & ~(c.is_nan & d.is_nan)
    a.m.doubt_if(x.is_nan & y.is_nan & has_numbers, "C's complex product recovers an infinity here")
    return x, y


def _quotient(a: Real, b: Real, c: Real, d: Real) -> Pair:
    """Smith's method, with the zeros and infinities of C's Annex G."""
    r, s = d / c, c / d
    by_c, by_d = c + r * d, d + s * c
    z = (a + b * r) / by_c, (b - a * r) / by_c
    z = _unless(z, abs(c) < abs(d), ((a * s + b) / by_d, (b * s - a) / by_d))

    def direction(x: Real) -> Real:
        return _with_sign(x.like(0).unless(_is_infinite(x), 1), x)

    def beyond(infinite: Pair, finite: Pair) -> Term:
        is_finite = abs(finite[0]).differs(math.inf) & abs(finite[1]).differs(math.inf)
        return (_is_infinite(infinite[0]) | _is_infinite(infinite[1])) & is_finite

    def scaled(factor: float, a: Real, b: Real, c: Real, d: Real) -> Pair:
        return (a * c + b * d) * factor, (b * c - a * d) * factor

    special = _unless(z, beyond((c, d), (a, b)), scaled(0, a, b, direction(c), direction(d)))
    huge = scaled(math.inf, direction(a), direction(b), c, d)
    special = _unless(special, beyond((a, b), (c, d)), huge)
    by_zero = abs(c).equals(0) & abs(d).equals(0) & (~a.is_nan | ~b.is_nan)
    special = _unless(special, by_zero, [_with_sign(math.inf, c) * x for x in (a, b)])
    return _unless(z, z[0].is_nan & z[1].is_nan, special)


def _div(a: Real, b: Real, c: Real, d: Real) -> Pair:
    norm = c * c + d * d
    textbook = (a * c + b * d) / norm, (b * c - a * d) / norm
    return _unless(_quotient(a, b, c, d), a.m.choose(_TEXTBOOK), textbook)


def _sign(x: Real, y: Real) -> Pair:
    size = _modulus(x, y)
    return _unless((x / size, y / size), x.equals(0) & y.equals(0), (x, y))


def _exp(x: Real, y: Real) -> Pair:
    size, root = x.apply("math.exp"), (x * 0.5).apply("math.exp")
    in_two_steps = [part * root for part in _turned(root, y)]
    real, imaginary = _unless(_turned(size, y), size.equals(math.inf), in_two_steps)
    return real, imaginary.unless(y.equals(0), 0)


def _expm1(x: Real, y: Real) -> Pair:
    rise, square = x.apply("math.expm1"), y * y
    first, *others = _COSINE_SERIES
    series = reduce(lambda held, n: held.apply("math.fma", square, n), others, y.like(first))
    near = square * square * series + square * -0.5
    drop = near.unless(square >= 0.61685, y.apply("math.cos") + -1)
    return rise * (drop + 1) + drop, ((rise + 1) * y.apply("math.sin")).unless(y.equals(0), 0)


def _log(x: Real, y: Real) -> Pair:
    return _modulus(x, y).apply("math.log"), _angle(x, y)


def _log1p(x: Real, y: Real) -> Pair:
    big, small = _sizes(x + 1, y)
    ratio, excess = small / big, (big - 1).unless(x + 1 > abs(y), x)
    real = (ratio * ratio).apply("math.log1p") * 0.5 + excess.apply("math.log1p")
    return _or_else(real, small), _angle(x + 1, y)


def _sqrt(x: Real, y: Real) -> Pair:
    big, small = _sizes(x, y)
    size = _or_else(big.apply("math.sqrt") * _stretch(big, small).apply("math.powf", 0.25), small)
    half = _angle(x, y) * 0.5
    real, imaginary = _turned(size, half)
    imaginary = imaginary.unless(half.apply("math.sin").equals(0), 0)
    far_left, is_tall = x.equals(-math.inf), _is_infinite(y)
    real = real.unless(far_left & abs(y).differs(math.inf), 0)
    real = real.unless(is_tall | x.equals(math.inf), math.inf)
    imaginary = imaginary.unless(size.is_nan, math.nan)
    imaginary = imaginary.unless(is_tall | far_left, _with_sign(math.inf, y))
    return _unless((real, imaginary), size.equals(0), (0, 0))


def _rsqrt(x: Real, y: Real) -> Pair:
    big, small = _sizes(x, y)
    size = big.apply("math.rsqrt") * _stretch(big, small).apply("math.rsqrt").apply("math.sqrt")
    z = _turned(_or_else(size, small.apply("math.rsqrt")), _angle(x, y) * -0.5)
    is_far = (_is_infinite(y) & x.is_nan) | _is_infinite(x)
    z = _unless(z, is_far, (_with_sign(0, x), _with_sign(0, y) * -1))
    return _unless(z, x.equals(0) & y.equals(0), (math.inf, math.nan))


def _hyperbolic(y: Real) -> Pair:
    """e^y / 2 and e^-y / 2."""
    power = y.apply("math.exp")
    return power * 0.5, 0.5 / power


def _sin(x: Real, y: Real) -> Pair:
    up, down = _hyperbolic(y)
    return (up + down) * x.apply("math.sin"), (up - down) * x.apply("math.cos")


def _cos(x: Real, y: Real) -> Pair:
    up, down = _hyperbolic(y)
    return (up + down) * x.apply("math.cos"), (down - up) * x.apply("math.sin")


def _tanh(x: Real, y: Real) -> Pair:
    up, down = (x + x).apply("math.expm1"), ((x + x) * -1).apply("math.expm1")
    cosine = y.apply("math.cos")
    height, below = cosine * y.apply("math.sin") * 4, (up + down) + cosine * cosine * 4
    limit = x.like(1).unless(x < 0, -1)
    real = ((up - down) / below).unless((up + down).equals(math.inf), limit)
    is_flat = y.equals(0) | (_is_infinite(x) & height.is_nan)
    real = real.unless(height.is_nan & ~_is_infinite(x), math.nan)
    return real, (height / below).unless(is_flat, 0)


def _tan(x: Real, y: Real) -> Pair:
    real, imaginary = _tanh(y * -1, x)
    return imaginary, real * -1


def _pow(a: Real, b: Real, c: Real, d: Real) -> Pair:
    size, angle = _modulus(a, b), _angle(a, b)
    scale = size.apply("math.powf", c) * (-d * angle).apply("math.exp")
    z = _turned(scale, c * angle + d * size.apply("math.log"))
    is_real, is_endless = d.equals(0), a.equals(math.inf) & b.equals(0)
    z = _unless(z, size.equals(0) & is_real & (c >= 0), (c.like(0).unless(c.equals(0), 1), 0))
    z = _unless(z, c.equals(0) & is_real, (1, 0))
    z = _unless(z, a.equals(1) & b.equals(0), (1, 0))
    z = _unless(z, is_endless & is_real & (c > 0), (math.inf, 0))
    return _unless(z, is_endless & is_real & (c < 0), (0, 0))


def _atan2(a: Real, b: Real, c: Real, d: Real) -> Pair:
    """-i log((w + iz) / sqrt(w^2 + z^2)), for z = a + bi and w = c + di."""
    (p, q), (r, s) = _product(c, d, c, d), _product(a, b, a, b)
    x, y = _product(a.like(0), a.like(1), a, b)
    return _product(a.like(0), a.like(-1), *_log(*_quotient(c + x, d + y, *_sqrt(p + r, q + s))))


_FORMULAS: dict[str, Callable[..., Real | Pair]] = {
    "complex.add": lambda a, b, c, d: (a + c, b + d),
    "complex.sub": lambda a, b, c, d: (a - c, b - d),
    "complex.neg": lambda x, y: (-x, -y),
    "complex.conj": lambda x, y: (x, -y),
    "complex.abs": _abs, "complex.angle": _angle, "complex.atan2": _atan2, "complex.cos": _cos,
    "complex.div": _div, "complex.exp": _exp, "complex.expm1": _expm1, "complex.log": _log,
    "complex.log1p": _log1p, "complex.mul": _mul, "complex.pow": _pow, "complex.rsqrt": _rsqrt,
    "complex.sign": _sign, "complex.sin": _sin, "complex.sqrt": _sqrt, "complex.tan": _tan,
    "complex.tanh": _tanh,
}  # fmt: skip


def _applied(m: Machine, op: Op, formula: Callable[..., Real | Pair], *parts: Scalar) -> Scalar:
    result = formula(*(Real(m, part, fastmath_flags(op)) for part in parts))
    results = [part.scalar for part in ([result] if isinstance(result, Real) else result)]
    whole = results[0] if len(results) == 1 else Scalar.complex(*results)
    poison = whole.poison | float_poison(m, op, parts, *(part.value for part in results))
    return Scalar(whole.type, whole.value, poison)


@encodes_elementwise("complex.add", attributes=FASTMATH, traits={Operator("+")})
@encodes_elementwise("complex.sub", attributes=FASTMATH, traits={Operator("-")})
@encodes_elementwise("complex.mul", attributes=FASTMATH, traits={Operator("*")})
@encodes_elementwise(*_FORMULAS, attributes=FASTMATH)
def function(m: Machine, op: Op, *operands: Scalar) -> Scalar:
    formula, parts = _FORMULAS[op.name], [part for z in operands for part in z.parts]
    if len(parts) != formula.__code__.co_argcount:
        raise op.invalid(f"cannot have {len(operands)} operands")
    return _applied(m, op, formula, *parts)


@encodes_elementwise("complex.powi", attributes=FASTMATH)
def powi(m: Machine, op: Op, z: Scalar, exponent: Scalar) -> Scalar:
    type = z.parts[0].type
    power = scalar_op(m, "arith.sitofp", exponent, type=type)
    return _applied(m, op, _pow, *z.parts, power, Scalar.constant(type, 0))
