"""What each simplifier of terms was asked for: the plain node, before any rewriting.

The parts of an element (`pack`, `value_of`, `poison_of`) are not here. They are definitions.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

from mlir_encodings.terms import (
    BOOL,
    INT,
    TRUE,
    ZERO,
    Term,
    bitwise,
    booleans,
    comparisons,
    complexes,
    division,
    elements,
    floats,
    fresh_variable,
    integers,
    lift,
    ties,
)
from mlir_encodings.terms.core import Sort


class Plain(NamedTuple):
    """A node as `Term` has it, which no simplifier has seen."""

    kind: str
    sort: Sort
    args: tuple[Term | Plain, ...]
    data: Any = None


def _sum(constant: int, terms: Iterable[tuple[Term | Plain, int]]) -> Plain:
    args, weights = zip(*(list(terms) or [(ZERO, 1)]), strict=True)
    return Plain("sum", INT, args, (constant, weights))


def _all(conditions: Iterable[Term]) -> Plain:
    parts = tuple(conditions)
    return Plain("and", BOOL, parts + (TRUE,) * (2 - len(parts)))


def _test(kind: str) -> Callable[..., Plain]:
    return lambda *args: Plain(kind, BOOL, args)


def _operator(kind: str) -> Callable[..., Plain]:
    """One whose result has the sort of its operands."""
    return lambda *args: Plain(kind, args[0].sort, args)


def _of_many(kind: str, operands: Sequence[Term | int]) -> Plain:
    args = tuple(map(lift, operands))
    return Plain(kind, args[0].sort if args else INT, args)


def _equal(left: Term, right: Term) -> Plain:
    if left.sort is INT:
        return Plain("zero", BOOL, (_sum(0, ((left, 1), (right, -1))),))
    if left.sort is BOOL:
        return Plain("ite", BOOL, (left, right, Plain("not", BOOL, (right,))))
    return Plain("same", BOOL, (left, right))


def _ceil_div(dividend: Term, divisor: Term | int) -> Plain:
    return _sum(0, [(Plain("div", INT, (_sum(0, [(dividend, -1)]), lift(divisor))), -1)])


def _within(node: Term | Plain, low: int, high: int) -> Plain:
    gaps = _sum(low, [(node, -1)]), _sum(-high, [(node, 1)])
    return Plain("and", BOOL, tuple(Plain("le", BOOL, (gap,)) for gap in gaps))


def _fits(term: Term, width: int, signed: bool = True) -> Plain:
    count = 1 << width
    return _within(term, -count // 2, count // 2 - 1) if signed else _within(term, 0, count - 1)


def interval_claims(term: Term) -> Iterator[Plain]:
    """Together, that `term` lies in its interval. A solver bounds only two factors at a time."""
    args = term.args
    while term.kind == "product" and len(args) > 2:
        first, second, *rest = args
        corners = [a * b for a in (first.low, first.high) for b in (second.low, second.high)]
        yield _within(Plain("product", INT, (first, second)), min(corners), max(corners))
        args = (fresh_variable("partial", min(corners), max(corners)), *rest)
    yield _within(Plain(term.kind, term.sort, args, term.data), term.low, term.high)


MEANINGS: dict[Callable[..., Term], Callable[..., Plain]] = {
    booleans.negate: _test("not"),
    booleans.all_of: _all,
    booleans.ite: lambda condition, if_true, if_false: Plain(
        "ite", lift(if_true).sort, (condition, lift(if_true), lift(if_false))
    ),
    integers.linear: lambda constant, coefficients: _sum(constant, coefficients.items()),
    integers.weighted_sum: _sum,
    integers.add: lambda left, right, weight=1: _sum(0, ((left, 1), (right, weight))),
    integers.multiply: _operator("product"),
    integers._extremum: _of_many,
    integers.wrap: lambda term, width, signed=True: Plain("wrap", INT, (term,), (width, signed)),
    integers.fits: _fits,
    comparisons.at_most_zero: _test("le"),
    comparisons.at_most: lambda left, right, margin: Plain(
        "le", BOOL, (_sum(margin, ((left, 1), (right, -1))),)
    ),
    comparisons.is_zero: _test("zero"),
    comparisons.equal: _equal,
    comparisons.multiple_of: _test("multiple"),
    division.floor_div: _operator("div"),
    division.floor_mod: _operator("mod"),
    division.ceil_div: _ceil_div,
    division.trunc_div: _operator("quot"),
    division.trunc_rem: _operator("rem"),
    bitwise._bitwise: lambda kind, operands: _of_many(
        kind, operands or [-1 if kind == "bit_and" else 0]
    ),
    bitwise.power_of_two: lambda exponent, largest: Plain("pow2", INT, (exponent,), largest),
    floats.fadd: _operator("fadd"),
    floats.fneg: _operator("fneg"),
    floats.fmul: _operator("fmul"),
    floats.fdiv: _operator("fdiv"),
    floats.frem: _operator("frem"),
    floats.fabs: _operator("fabs"),
    floats.fsqrt: _operator("fsqrt"),
    floats.fma: _operator("fma"),
    floats.fround: lambda operand, mode: Plain("fround", operand.sort, (operand,), mode),
    floats._fextremum: _of_many,
    floats.fless: _test("fless"),
    floats.fequal: _test("fequal"),
    floats.is_nan: _test("is_nan"),
    floats.is_negative: _test("is_negative"),
    floats.fconvert: lambda operand, format: Plain("fconvert", format, (operand,)),
    floats.integer_to_float: lambda operand, format: Plain("to_float", format, (operand,)),
    floats.float_to_integer: lambda operand, low, high: Plain(
        "to_integer", INT, (operand,), (low, high)
    ),
    floats.float_bits: lambda operand: Plain("to_bits", INT, (operand,)),
    floats.float_from_bits: lambda bits, format: Plain("from_bits", format, (bits,)),
    floats.uninterpreted: lambda function, format, *operands: Plain(
        "function", format, operands, function
    ),
    ties.extreme_number: _of_many,
    ties.tie: lambda kind, *args: Plain(kind, args[0].sort, args),
    complexes.joined: lambda *parts: Plain("complex", INT, parts),
    complexes._part: lambda number, format, position: Plain(
        "complex_part", format, (number,), position
    ),
    elements.look_up: lambda table, position: Plain("table", INT, (position,), table),
}
