"""Bitwise operators on two's complement integers of unlimited width."""

import operator
from collections.abc import Callable, Iterable, Sequence
from functools import partial, reduce
from typing import Any

from mlir_encodings.terms.booleans import ite
from mlir_encodings.terms.core import INT, KINDS, ZERO, Kind, Term, in_order, integer, make
from mlir_encodings.terms.integers import maximum, minimum

_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "bit_and": operator.and_,
    "bit_or": operator.or_,
    "bit_xor": operator.xor,
}


def signed_width(term: Term) -> int:
    """The fewest bits that hold every value of `term`, sign included."""
    return max(term.high, ~term.low, 0).bit_length() + 1


def _bitwise(kind: str, operands: Iterable[Term]) -> Term:
    neutral = -1 if kind == "bit_and" else 0
    literal, rest = neutral, set[Term]()
    for operand in operands:
        for part in operand.args if operand.kind == kind else (operand,):
            if part.kind == "int":
                literal = _OPERATORS[kind](literal, part.low)
            elif kind == "bit_xor":
                rest ^= {part}
            else:
                rest.add(part)
    if not rest or (kind != "bit_xor" and literal == ~neutral):
        return integer(literal)
    parts = in_order(rest if literal == neutral else rest | {integer(literal)})
    if len(parts) == 1:
        return parts[0]
    if all(part.low >= -1 and part.high <= 0 for part in parts):
        joins = {"bit_and": Term.__and__, "bit_or": Term.__or__, "bit_xor": Term.ne}
        return ite(reduce(joins[kind], (part.ne(0) for part in parts)), -1, 0)
    if len(rest) == 1:
        [only] = rest
        if kind == "bit_xor" and literal == -1:
            return -1 - only
        if kind == "bit_and" and literal > 0 and literal & (literal + 1) == 0:
            return only % (literal + 1)
    size = 1 << max(map(signed_width, parts)) - 1
    low, high = (0 if all(part.low >= 0 for part in parts) else -size), size - 1
    if kind == "bit_and" and (masks := [part.high for part in parts if part.low >= 0]):
        low, high = 0, min(masks)
    return make(kind, INT, parts, None, low, high)


def bit_and(*operands: Term) -> Term:
    return _bitwise("bit_and", operands)


def bit_or(*operands: Term) -> Term:
    return _bitwise("bit_or", operands)


def bit_xor(*operands: Term) -> Term:
    return _bitwise("bit_xor", operands)


def power_of_two(exponent: Term, largest: int) -> Term:
    """`2 ** exponent`, with the exponent clamped to `0..largest`."""
    if exponent.low < 0 or exponent.high > largest:
        exponent = minimum(maximum(exponent, ZERO), largest)
    if exponent.kind == "int":
        return integer(1 << exponent.low)
    return make("pow2", INT, (exponent,), largest, 1 << exponent.low, 1 << exponent.high)


def _rebuild(term: Term, args: Sequence[Term]) -> Term:
    return _bitwise(term.kind, args)


def _evaluate(apply: Callable[[int, int], int], _: Term, values: Sequence[Any]) -> int:
    return reduce(apply, map(int, values))


for _kind, _apply in _OPERATORS.items():
    KINDS[_kind] = Kind(_rebuild, partial(_evaluate, _apply))
KINDS["pow2"] = Kind(
    lambda term, args: power_of_two(args[0], term.data),
    lambda term, values: 1 << min(max(values[0], 0), term.data),
)
