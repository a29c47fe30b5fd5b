"""Functions that libraries round as they like. Proofs know only that each is deterministic."""

import math
from collections.abc import Callable
from functools import lru_cache, partial, reduce

from mlir_encodings.dialects.arith.fastmath import FASTMATH, float_result
from mlir_encodings.ir import F64, Op
from mlir_encodings.ir.traits import Constant
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes_elementwise
from mlir_encodings.terms import Term, floats, ieee, ite
from mlir_encodings.values import Scalar

_HALF = 1 << 32


def _total(function: Callable[..., float], *values: float) -> float:
    """`function` as in C, which answers where Python raises."""
    try:
        return function(*values)
    except OverflowError:
        return math.copysign(math.inf, values[0]) if function is math.sinh else math.inf
    except ValueError:
        return _POLES.get((function, values[0]), math.nan)


def _power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except (OverflowError, ValueError):
        if base < 0 and not exponent.is_integer():
            return math.nan
        return math.copysign(math.inf, base) if exponent % 2 == 1 else math.inf


def _whole_power(base: float, high: float, low: float) -> float:
    size = _power(abs(base), high * _HALF + low)
    return math.copysign(size, base) if low % 2 else size


_POLES: dict[tuple[Callable[..., float], float], float] = {
    (math.log, 0): -math.inf,
    (math.log2, 0): -math.inf,
    (math.log10, 0): -math.inf,
    (math.log1p, -1): -math.inf,
    (math.atanh, -1): -math.inf,
    (math.atanh, 1): math.inf,
}
_AS_IN_C = (
    "acos", "acosh", "asin", "asinh", "atan", "atan2", "atanh", "cbrt", "cos", "cosh", "erf",
    "erfc", "exp", "exp2", "expm1", "log", "log10", "log1p", "log2", "sin", "sinh", "tan", "tanh",
)  # fmt: skip
_MONOTONE = frozenset(_AS_IN_C) - {"atan2", "cos", "cosh", "sin", "tan"}
_ESTIMATES: dict[str, Callable[..., float]] = {
    **{f"math.{name}": partial(_total, getattr(math, name)) for name in _AS_IN_C},
    "math.powf": _power,
}


def _neighbours(value: Term) -> list[Term]:
    """The numbers one unit in the last place from it, if it is a finite literal."""
    format = floats.format_of(value)
    if not value.is_literal or not math.isfinite(number := floats.literal_value(value)):
        return []
    bits = ieee.to_bits(format, number)
    above = ieee.from_bits(format, bits + 1)
    near = (ieee.from_bits(format, bits - 1) if number else -above, above)
    return [floats.floating(format, each) for each in near if math.isfinite(each)]


@lru_cache(maxsize=256)
def _is_foldable(function: Op, op: Op) -> bool:
    constants = (each for each in function.walk() if each.has(Constant))
    return {each.results[0] for each in constants}.issuperset(op.operands)


def _applied(m: Machine, name: str, estimate: Callable[..., float], *values: Term) -> Term:
    """A constant that was folded from it may be a neighbour of our own estimate."""
    short, folded = name.removeprefix("math."), m.semantics.folded_constants
    ufunc = f"arc{short[1:]}" if short.startswith("a") else short
    function = floats.Uninterpreted(name, estimate, ufunc, short in _MONOTONE)
    value = floats.uninterpreted(function, floats.format_of(values[0]), *values)
    near = _neighbours(value)
    usual = next((each for each in near if each in folded and value not in folded), value)
    if m.is_source and m.inputs.concrete and m.calls and _is_foldable(m.calls[-1], m.op):
        return reduce(lambda held, x: ite(m.choose("rounding"), x, held), [value, *near], usual)
    return usual


@encodes_elementwise(*_ESTIMATES, attributes=FASTMATH)
def function(m: Machine, op: Op, *operands: Scalar) -> Scalar:
    value = _applied(m, op.name, _ESTIMATES[op.name], *(x.value for x in operands))
    return float_result(m, op, value, *operands)


@encodes_elementwise("math.sincos", attributes=FASTMATH)
def sincos(m: Machine, op: Op, a: Scalar) -> list[Scalar]:
    values = [_applied(m, name, _ESTIMATES[name], a.value) for name in ("math.sin", "math.cos")]
    return [float_result(m, op, value, a) for value in values]


@encodes_elementwise("math.fpowi", attributes=FASTMATH)
def fpowi(m: Machine, op: Op, a: Scalar, b: Scalar) -> Scalar:
    if b.width > 64:
        raise op.unsupported(f"with an exponent of the type {b.type}")
    # Uninterpreted functions take floats, and no one float holds every 64-bit exponent.
    halves = [floats.integer_to_float(half, F64) for half in (b.signed // _HALF, b.signed % _HALF)]
    return float_result(m, op, _applied(m, op.name, _whole_power, a.value, *halves), a, b)
