"""The greatest or least of some floats that are not NaN, where `0.0` and `-0.0` tie.

An op's result is a `tie` of two operands and a choice. Where the sign of a zero cannot matter it
is an `extreme_number`, in which nested ones are merged. Solvers take the winner of that to be
unknown, but the same for all maxima, and for all minima.
"""

import math
from collections.abc import Iterable, Sequence

from mlir_encodings.terms import floats
from mlir_encodings.terms.booleans import all_of, any_of, ite
from mlir_encodings.terms.core import BOOL, KINDS, TRUE, Kind, Term, in_order, make, remembered

MAXIMUM, MINIMUM = "fmaxnum", "fminnum"
_ZERO = "zero"
"""Marks a tie that is one of the two zeros, whatever its choices are."""


def may_tie(term: Term) -> bool:
    return term.kind in (MAXIMUM, MINIMUM)


def choice_of(term: Term) -> Term | None:
    """What decides a `tie`. None for any other term."""
    return term.args[-1] if may_tie(term) and term.args[-1].sort is BOOL else None


def operands_of(term: Term) -> tuple[Term, ...]:
    return term.args if choice_of(term) is None else term.args[:-1]


def _winners(kind: str, values: Iterable[float]) -> list[float]:
    """The best of the numbers, or both zeros with the usual winner first."""
    numbers = {value.hex(): value for value in values if not math.isnan(value)}.values()
    ranked = sorted(numbers, key=lambda n: (n, math.copysign(1, n)), reverse=kind == MAXIMUM)
    return [number for number in ranked if number == ranked[0]]


def extreme_number(kind: str, operands: Sequence[Term]) -> Term:
    """NaN if all of `operands` are. Nested ones are merged, which makes regrouping free."""
    format = floats.format_of(operands[0])
    flat = {
        part
        for term in operands
        for part in (term.args if term.kind == kind and choice_of(term) is None else (term,))
    }
    best = _winners(kind, (floats.literal_value(part) for part in flat if part.is_literal))
    kept = [part for part in flat if not part.is_literal]
    kept += [floats.floating(format, number) for number in best]
    if len(kept) < 2:
        return kept[0] if kept else floats.floating(format, math.nan)
    return make(kind, format, in_order(kept))


def _number(term: Term) -> float | None:
    if term.is_literal:
        return float(floats.literal_value(term))
    return 0.0 if may_tie(term) and term.data == _ZERO else None


def tie(kind: str, first: Term, second: Term, choice: Term) -> Term:
    """Where the zeros tie, `choice` picks the one that would lose if `-0.0` were below `0.0`."""
    format, (ours, theirs) = floats.format_of(first), map(_number, (first, second))
    if first is second or (theirs is not None and math.isnan(theirs)):
        return first
    if ours is not None and math.isnan(ours):
        return second
    for made, other in ((first, second), (second, first)):
        if made.kind == kind and choice_of(made) is choice and other in operands_of(made):
            return made
    if ours is None or theirs is None:
        return make(kind, format, (*in_order((first, second)), choice))
    if ours != theirs:
        return first if (ours > theirs) == (kind == MAXIMUM) else second
    if first.is_literal and second.is_literal and choice.is_literal:
        return floats.floating(format, _winners(kind, (ours, theirs))[choice is TRUE])
    return make(kind, format, (*in_order((first, second)), choice), _ZERO)


def unsigned(term: Term) -> Term:
    """`term` up to the sign of a zero, without the choices of the ties that it is made of."""
    return term if choice_of(term) is None else remembered(_merged, term)


def _merged(term: Term) -> Term:
    if term.data == _ZERO:
        return floats.floating(floats.format_of(term), 0.0)
    return extreme_number(term.kind, [unsigned(part) for part in operands_of(term)])


def tie_of(term: Term) -> tuple[Term, Term]:
    """When the zeros tie in `term`, and its value if `-0.0` counts as less than `0.0`."""
    format, greatest = floats.format_of(term), term.kind == MAXIMUM
    neutral = floats.floating(format, -math.inf if greatest else math.inf)
    parts = operands_of(term)
    numbers = [ite(floats.is_nan(part), neutral, part) for part in parts]
    extreme = (floats.fmax if greatest else floats.fmin)(*numbers)
    usual = ite(all_of(map(floats.is_nan, parts)), floats.floating(format, math.nan), extreme)
    winner = floats.floating(format, 0.0 if greatest else -0.0)
    return usual.eq(winner) & any_of(part.eq(floats.fneg(winner)) for part in parts), usual


def resolved(term: Term, other_zero: bool) -> Term:
    """`term`, with a tie going to the usual winner, or to the other zero."""
    tied, usual = tie_of(term)
    return ite(tied, floats.fneg(usual), usual) if other_zero else usual


def _rebuild(term: Term, args: Sequence[Term]) -> Term:
    return extreme_number(term.kind, args) if choice_of(term) is None else tie(term.kind, *args)


def _evaluate(term: Term, values: Sequence[float]) -> float:
    count = len(operands_of(term))
    winners = _winners(term.kind, values[:count]) or [math.nan]
    return winners[-1 if any(values[count:]) else 0]


KINDS.update(dict.fromkeys((MAXIMUM, MINIMUM), Kind(_rebuild, _evaluate, unsigned)))
