"""Float terms. All NaNs are one value, so no rule here may depend on a NaN's sign or payload."""

import math
from collections.abc import Callable, Sequence
from dataclasses import field
from typing import Any

from mlir_encodings.ir import FloatType
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import ieee
from mlir_encodings.terms.core import (
    BOOL,
    FALSE,
    INT,
    KINDS,
    Kind,
    Sort,
    Term,
    boolean,
    in_order,
    integer,
    make,
)
from mlir_encodings.terms.integers import value_range, wrap, wrapped


@dataclass(frozen=True)
class Uninterpreted:
    """A deterministic function that proofs know nothing about. Runs use `estimate`."""

    name: str
    estimate: Callable[..., float] = field(compare=False)
    ufunc: str = ""
    """NumPy's name for it, if it has one."""
    is_monotone: bool = False


def floating(format: FloatType, value: float) -> Term:
    """An infinity or a NaN stays even in a format that has none, as a bound to compare with."""
    number = float(value)
    number = ieee.round_to(format, number) if math.isfinite(number) else number
    return make("float", format, (), number.hex())


def literal(sort: Sort, value: Any) -> Term:
    if isinstance(sort, FloatType):
        return floating(sort, value)
    return boolean(value) if sort is BOOL else integer(value)


def literal_value(term: Term) -> Any:
    """The Python value of a literal."""
    return float.fromhex(term.data) if term.kind == "float" else term.data


def format_of(term: Term) -> FloatType:
    if not isinstance(term.sort, FloatType):
        raise TypeError("expected a float")
    return term.sort


def _node(
    kind: str, sort: Sort, args: tuple[Term, ...], data: Any = None, low: int = 0, high: int = 0
) -> Term:
    term = make(kind, sort, args, data, low, high)
    if all(argument.is_literal for argument in args):
        return literal(sort, KINDS[kind].evaluate(term, [literal_value(arg) for arg in args]))
    return term


def _is(term: Term, value: float) -> bool:
    return term.kind == "float" and term.data == value.hex()


def _unsigned(term: Term) -> Term:
    simplify = KINDS[term.kind].unsigned if term.args else None
    return simplify(term) if simplify else term


def fadd(left: Term, right: Term) -> Term:
    if _is(left, -0.0) or _is(right, -0.0):
        return right if _is(left, -0.0) else left
    return _node("fadd", format_of(left), in_order((left, right)))


def fneg(operand: Term) -> Term:
    return operand.args[0] if operand.kind == "fneg" else _node("fneg", operand.sort, (operand,))


def fsub(left: Term, right: Term) -> Term:
    return fadd(left, fneg(right))


def fmul(left: Term, right: Term) -> Term:
    for factor, other in ((left, right), (right, left)):
        if _is(factor, 1.0) or _is(factor, -1.0):
            return other if _is(factor, 1.0) else fneg(other)
    return _node("fmul", format_of(left), in_order((left, right)))


def fdiv(left: Term, right: Term) -> Term:
    return left if _is(right, 1.0) else _node("fdiv", format_of(left), (left, right))


def frem(left: Term, right: Term) -> Term:
    """The remainder with the sign of `left`, as C's `fmod`."""
    return _node("frem", format_of(left), (left, right))


def fabs(operand: Term) -> Term:
    inner = operand.args[0] if operand.kind in ("fneg", "fabs") else operand
    return _node("fabs", format_of(operand), (_unsigned(inner),))


def fsqrt(operand: Term) -> Term:
    return _node("fsqrt", format_of(operand), (operand,))


def fma(left: Term, right: Term, addend: Term) -> Term:
    return _node("fma", format_of(left), (*in_order((left, right)), addend))


def fround(operand: Term, mode: str) -> Term:
    """Round to a whole number. `mode` is a key of `ieee.ROUNDINGS`."""
    return _node("fround", format_of(operand), (operand,), mode)


def _fextremum(kind: str, operands: Sequence[Term]) -> Term:
    flat = {part for term in operands for part in (term.args if term.kind == kind else (term,))}
    format = format_of(operands[0])
    literals = in_order(part for part in flat if part.is_literal)
    flat -= set(literals)
    if literals:
        folded = _node(kind, format, literals)
        if not (flat and _is(folded, -math.inf if kind == "fmax" else math.inf)):
            flat.add(folded)
    return flat.pop() if len(flat) == 1 else make(kind, format, in_order(flat))


def fmax(*operands: Term) -> Term:
    """IEEE `maximum`: a NaN wins, and `-0.0` is below `0.0`."""
    return _fextremum("fmax", operands)


def fmin(*operands: Term) -> Term:
    return _fextremum("fmin", operands)


def _is_widened(term: Term) -> bool:
    """Whether `term` is a conversion that keeps every value."""
    return term.kind == "fconvert" and ieee.is_within(format_of(term.args[0]), format_of(term))


def _narrowed(left: Term, right: Term) -> tuple[Term, Term]:
    """Two terms that compare as these do."""
    left, right = _unsigned(left), _unsigned(right)
    if _is_widened(left) and _is_widened(right) and left.args[0].sort == right.args[0].sort:
        return left.args[0], right.args[0]
    return left, right


def fless(left: Term, right: Term) -> Term:
    return FALSE if left is right else _node("fless", BOOL, _narrowed(left, right))


def fequal(left: Term, right: Term) -> Term:
    """IEEE equality: the zeros are equal, and a NaN equals nothing."""
    if left is right:
        return ~is_nan(left)
    return _node("fequal", BOOL, in_order(_narrowed(left, right)))


def is_nan(operand: Term) -> Term:
    return _node("is_nan", BOOL, operand.args if _is_widened(operand) else (_unsigned(operand),))


def is_infinite(operand: Term) -> Term:
    return fabs(operand).eq(floating(format_of(operand), math.inf))


def is_negative(operand: Term) -> Term:
    """Whether the sign bit is set. False for a NaN."""
    return _node("is_negative", BOOL, (operand,))


def fconvert(operand: Term, format: FloatType) -> Term:
    operand = operand.args[0] if _is_widened(operand) else operand
    return operand if operand.sort == format else _node("fconvert", format, (operand,))


def integer_to_float(operand: Term, format: FloatType) -> Term:
    return _node("to_float", format, (operand,))


def float_to_integer(operand: Term, low: int, high: int) -> Term:
    """`operand` rounded toward zero if that lies in `low..high`, else `high + 1`."""
    return _node("to_integer", INT, (operand,), (low, high), low, high + 1)


def float_bits(operand: Term) -> Term:
    """The bit pattern, read as signed. Which pattern a NaN gives is left open."""
    if operand.kind == "from_bits":
        return operand.args[0]
    return _node("to_bits", INT, (operand,), None, *value_range(format_of(operand).width))


def float_from_bits(bits: Term, format: FloatType) -> Term:
    if bits.kind == "to_bits" and bits.args[0].sort == format:
        return bits.args[0]
    return _node("from_bits", format, (wrap(bits, format.width),))


def uninterpreted(function: Uninterpreted, format: FloatType, *operands: Term) -> Term:
    return _node("function", format, operands, function)


def _pick(term: Term, values: Sequence[float]) -> float:
    if any(map(math.isnan, values)):
        return math.nan
    pick = max if term.kind == "fmax" else min
    return pick(values, key=lambda value: (value, math.copysign(1, value)))


def _truncate(term: Term, values: Sequence[float]) -> int:
    low, high = term.data
    return int(values[0]) if low - 1 < values[0] < high + 1 else int(high + 1)


def _rounding(compute: Callable[..., float]) -> Callable[[Term, Sequence[Any]], float]:
    return lambda term, values: ieee.round_to(format_of(term), compute(*values))


KINDS.update(
    fadd=Kind(lambda _, args: fadd(*args), _rounding(float.__add__)),
    fmul=Kind(lambda _, args: fmul(*args), _rounding(float.__mul__)),
    fdiv=Kind(lambda _, args: fdiv(*args), _rounding(ieee.divide)),
    frem=Kind(lambda _, args: frem(*args), _rounding(ieee.remainder)),
    fneg=Kind(lambda _, args: fneg(*args), _rounding(float.__neg__)),
    fabs=Kind(lambda _, args: fabs(*args), _rounding(abs)),
    fsqrt=Kind(lambda _, args: fsqrt(*args), _rounding(ieee.square_root)),
    fconvert=Kind(lambda term, args: fconvert(args[0], format_of(term)), _rounding(float)),
    fma=Kind(
        lambda _, args: fma(*args),
        lambda term, values: ieee.fused_multiply_add(format_of(term), *values),
    ),
    fround=Kind(
        lambda term, args: fround(args[0], term.data),
        lambda term, values: ieee.round_to(
            format_of(term), ieee.round_to_integral(values[0], term.data)
        ),
    ),
    fmax=Kind(lambda _, args: fmax(*args), _pick),
    fmin=Kind(lambda _, args: fmin(*args), _pick),
    fless=Kind(lambda _, args: fless(*args), lambda _, values: values[0] < values[1]),
    fequal=Kind(lambda _, args: fequal(*args), lambda _, values: values[0] == values[1]),
    is_nan=Kind(lambda _, args: is_nan(*args), lambda _, values: math.isnan(values[0])),
    is_negative=Kind(
        lambda _, args: is_negative(*args),
        lambda _, values: math.copysign(1, values[0]) < 0 and not math.isnan(values[0]),
    ),
    to_float=Kind(
        lambda term, args: integer_to_float(args[0], format_of(term)),
        lambda term, values: ieee.round_exact(format_of(term), values[0]),
    ),
    to_integer=Kind(lambda term, args: float_to_integer(args[0], *term.data), _truncate),
    to_bits=Kind(
        lambda _, args: float_bits(*args),
        lambda term, values: wrapped(
            ieee.to_bits(format_of(term.args[0]), values[0]), format_of(term.args[0]).width
        ),
    ),
    from_bits=Kind(
        lambda term, args: float_from_bits(args[0], format_of(term)),
        lambda term, values: ieee.from_bits(format_of(term), values[0]),
    ),
    function=Kind(
        lambda term, args: uninterpreted(term.data, format_of(term), *args),
        lambda term, values: ieee.round_to(format_of(term), term.data.estimate(*values)),
    ),
)
