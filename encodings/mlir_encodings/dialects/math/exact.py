"""Float functions whose result IEEE 754 fixes."""

import math
from collections.abc import Callable
from functools import partial

from mlir_encodings.dialects.arith.fastmath import FASTMATH, float_poison, float_result
from mlir_encodings.dialects.shared.nans import bits_of
from mlir_encodings.ir import Op
from mlir_encodings.ir.traits import MultiplyAdds
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.terms import Term, floats, ieee, ite
from mlir_encodings.values import Scalar


def _like(value: Term, number: float) -> Term:
    return floats.floating(floats.format_of(value), number)


def is_finite(value: Term) -> Term:
    return floats.fless(floats.fabs(value), _like(value, math.inf))


def is_normal(value: Term) -> Term:
    format = floats.format_of(value)
    least = _like(value, math.ldexp(ieee.smallest(format), format.precision - 1))
    return is_finite(value) & ~floats.fless(floats.fabs(value), least)


_FUNCTIONS: dict[str, Callable[..., Term]] = {
    "math.absf": floats.fabs,
    "math.sqrt": floats.fsqrt,
    "math.rsqrt": lambda value: floats.fdiv(_like(value, 1), floats.fsqrt(value)),
    "math.floor": partial(floats.fround, mode="RTN"),
    "math.ceil": partial(floats.fround, mode="RTP"),
    "math.trunc": partial(floats.fround, mode="RTZ"),
    "math.round": partial(floats.fround, mode="RNA"),
    "math.roundeven": partial(floats.fround, mode="RNE"),
    # The bounds look swapped, but MLIR 22's definition and its expansion both have it so.
    "math.clampf": lambda value, low, high: floats.fmax(floats.fmin(value, low), high),
}
_CLASSES: dict[str, Callable[[Term], Term]] = {
    "math.isnan": floats.is_nan,
    "math.isinf": floats.is_infinite,
    "math.isfinite": is_finite,
    "math.isnormal": is_normal,
}


@encodes_elementwise(*_FUNCTIONS, attributes=FASTMATH)
def function(m: Machine, op: Op, *operands: Scalar) -> Scalar:
    return float_result(m, op, _FUNCTIONS[op.name](*(x.value for x in operands)), *operands)


@encodes_elementwise("math.fma", attributes=FASTMATH, traits={MultiplyAdds})
def fma(m: Machine, op: Op, a: Scalar, b: Scalar, c: Scalar) -> Scalar:
    return float_result(m, op, floats.fma(a.value, b.value, c.value), a, b, c)


@encodes_elementwise(*_CLASSES, attributes=FASTMATH)
def classify(m: Machine, op: Op, a: Scalar) -> Scalar:
    return Scalar.boolean(_CLASSES[op.name](a.value), float_poison(m, op, [a]))


@encodes_elementwise("math.copysign", attributes=FASTMATH)
def copysign(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    size, unsigned = floats.fabs(a.value), floats.is_nan(b.value)
    bits = bits_of(m, b.value, matters=~floats.is_nan(a.value))
    if m.is_source and op.flags("fastmath") & {"nsz", "fast"}:
        m.doubt_if(floats.fequal(b.value, _like(b.value, 0)), "the sign of a zero is open")
    negative = ite(unsigned, bits < 0, floats.is_negative(b.value))
    return float_result(m, op, ite(negative, floats.fneg(size), size), a, b)
