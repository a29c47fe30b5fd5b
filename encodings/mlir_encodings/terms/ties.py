"""The greatest or least of some floats that are not NaN, where `0.0` and `-0.0` tie.

Either zero may win a tie, so such a term is never folded. Solvers take the winner to be unknown,
but the same for all maxima, and for all minima.
"""

import math
from collections.abc import Iterable, Sequence

from mlir_encodings.terms import floats
from mlir_encodings.terms.booleans import all_of, any_of, ite
from mlir_encodings.terms.core import KINDS, Kind, Term, in_order, make

MAXIMUM, MINIMUM = "fmaxnum", "fminnum"


def may_tie(term: Term) -> bool:
    return term.kind in (MAXIMUM, MINIMUM)


def is_tie(term: Term) -> bool:
    """Whether `term` is just a choice between the two zeros."""
    return may_tie(term) and all(part.is_literal for part in term.args)


def _winners(kind: str, values: Iterable[float]) -> list[float]:
    """The best of the numbers, or both zeros with the usual winner first."""
    numbers = {value.hex(): value for value in values if not math.isnan(value)}.values()
    ranked = sorted(numbers, key=lambda n: (n, math.copysign(1, n)), reverse=kind == MAXIMUM)
    return [number for number in ranked if number == ranked[0]]


def extreme_number(kind: str, operands: Sequence[Term]) -> Term:
    """NaN if all of `operands` are. Nested ones are merged, which makes regrouping free."""
    format = floats.format_of(operands[0])
    flat = {part for term in operands for part in (term.args if term.kind == kind else (term,))}
    best = _winners(kind, (floats.literal_value(part) for part in flat if part.is_literal))
    kept = [part for part in flat if not part.is_literal]
    kept += [floats.floating(format, number) for number in best]
    if len(kept) < 2:
        return kept[0] if kept else floats.floating(format, math.nan)
    return make(kind, format, in_order(kept))


def tie_of(term: Term) -> tuple[Term, Term]:
    """When the zeros tie in `term`, and its value if `-0.0` counts as less than `0.0`."""
    format, greatest = floats.format_of(term), term.kind == MAXIMUM
    neutral = floats.floating(format, -math.inf if greatest else math.inf)
    numbers = [ite(floats.is_nan(part), neutral, part) for part in term.args]
    extreme = (floats.fmax if greatest else floats.fmin)(*numbers)
    usual = ite(all_of(map(floats.is_nan, term.args)), floats.floating(format, math.nan), extreme)
    winner = floats.floating(format, 0.0 if greatest else -0.0)
    return usual.eq(winner) & any_of(part.eq(floats.fneg(winner)) for part in term.args), usual


def settled(term: Term, other_zero: bool) -> Term:
    """`term`, with a tie going to the usual winner, or to the other zero."""
    tied, usual = tie_of(term)
    return ite(tied, floats.fneg(usual), usual) if other_zero else usual


_EXTREME = Kind(
    lambda term, args: extreme_number(term.kind, args),
    lambda term, values: next(iter(_winners(term.kind, values)), math.nan),
)
KINDS.update({MAXIMUM: _EXTREME, MINIMUM: _EXTREME})
