"""How far the specification lets a float result be off. Only a counterexample's source uses it."""

from collections.abc import Callable, Collection
from functools import wraps

from mlir_encodings.dialects.shared.reals import Real
from mlir_encodings.dialects.tosa.arithmetic import with_either_zero
from mlir_encodings.ir import F64, FloatType, Op
from mlir_encodings.ir.traits import Inexact, Pure
from mlir_encodings.machine import Machine
from mlir_encodings.registry import encodes
from mlir_encodings.terms import floats, ieee, ite
from mlir_encodings.values import Scalar, Tensor
from mlir_encodings.values.windows import Index

Rule = Callable[..., Tensor]

_ERRORS: dict[str, Callable[[Real, Real], Real]] = {
    "tosa.avg_pool2d": lambda x, y: y * 2,
    "tosa.cos": lambda x, y: x + 1,
    "tosa.erf": lambda x, y: y * 5,
    "tosa.exp": lambda x, y: y * (x * 2 + 3),
    "tosa.log": lambda x, y: y * 5 + 0.5,
    "tosa.pow": lambda x, y: y * (abs(y.apply("math.log")) * 8 + 3),
    "tosa.reciprocal": lambda x, y: y,
    "tosa.rsqrt": lambda x, y: y * 2,
    "tosa.sigmoid": lambda x, y: y * (x + 1) * 2,
    "tosa.sin": lambda x, y: x + 1,
    "tosa.tanh": lambda x, y: y * (x.apply("arith.minimumf", 64) * 8 + 12) + 0.5,
}
"""In units of the last place of 1, from the sizes of the result `y` and of a sole operand `x`."""
_BASIC = {"tosa.add", "tosa.sub", "tosa.mul"}
"""Rounded to nearest, but for `bf16`. A zero may have either sign."""


def _least_normal(format: FloatType) -> float:
    return ieee.smallest(format) * 2.0 ** (format.precision - 1)


def _flushed(m: Machine, x: Scalar) -> Scalar:
    if not isinstance(x.type, FloatType) or x.width < 16:
        return x
    own = Real(m, x)
    flushes = m.choose("flushing") & (abs(own) < _least_normal(x.type))
    return own.unless(flushes, own * 0).scalar


def _off(m: Machine, op: Op, operand: Scalar, result: Scalar) -> Scalar:
    """Either end of the range that `result` may lie in."""
    format = result.type
    if not isinstance(format, FloatType):
        return result

    def wide(x: Scalar) -> Real:
        return Real(m, Scalar(F64, floats.fconvert(x.value, F64)))

    result = with_either_zero(m, result) if op.name in _BASIC else result
    y, unit = wide(result), 2.0 ** (1 - format.precision)
    if op.name in _ERRORS:
        # Our own result has been rounded, and may have lost all of a subnormal.
        error = _ERRORS[op.name](abs(wide(operand)), abs(y)) + abs(y) + _least_normal(format) / unit
    elif op.name in _BASIC and format.precision == 8:
        error = abs(y)
    elif op.name == "tosa.cast" and not isinstance(operand.type, FloatType):
        error = abs(y).unless(abs(y) < 2**format.precision, 0)
    else:
        return result
    error *= unit
    end = floats.fconvert((y + error).unless(m.choose("rounding"), y - error).scalar.value, format)
    is_open = (error > 0) & (error < ieee.largest(F64))
    return Scalar(format, ite(is_open, end, result.value), result.poison)


def encodes_inexact(*names: str, attributes: Collection[str] = ()) -> Callable[[Rule], Rule]:
    """As `encodes`, for a pure op that may flush subnormals, and perhaps be off."""

    def register(rule: Rule) -> Rule:
        @encodes(*names, attributes=attributes, traits={Pure, Inexact})
        @wraps(rule)
        def encoding(m: Machine, op: Op, *operands: Tensor) -> Tensor:
            if not (m.is_source and m.semantics.with_tolerances):
                return rule(m, op, *operands)

            def flushed(x: Tensor) -> Tensor:
                return m.tabulate(x.shape, x.element_type, lambda at: _flushed(m, x.at(at)))

            given = [flushed(x) if isinstance(x.element_type, FloatType) else x for x in operands]
            exact = rule(m, op, *given)

            def element(at: Index) -> Scalar:
                operand = given[0] if len(given) == 1 and given[0].shape == exact.shape else exact
                return _flushed(m, _off(m, op, operand.at(at), exact.at(at)))

            return m.tabulate(exact.shape, exact.element_type, element)

        return rule

    return register
