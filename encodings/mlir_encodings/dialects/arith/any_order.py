"""Closed forms for "this reduction breaks its flag in some visit order"."""

from collections.abc import Callable, Sequence
from functools import partial

from mlir_encodings.dialects.arith.integers import reading
from mlir_encodings.registry import ANY_ORDER, AnyOrder
from mlir_encodings.terms import (
    FALSE,
    ONE,
    Term,
    any_of,
    fits,
    ite,
    maximum,
    minimum,
    total,
)
from mlir_encodings.values import Scalar

Extremes = Callable[[bool, Scalar, Sequence[Scalar]], tuple[Term, Term]]
"""The least and the greatest that the exact accumulator reaches in any order, signed or not.

Once one of them leaves the type's range, it only has to stay outside.
"""


def _sum_extremes(
    sign: int, signed: bool, initial: Scalar, terms: Sequence[Scalar]
) -> tuple[Term, Term]:
    start, changes = reading(initial, signed), [reading(term, signed) * sign for term in terms]
    decreases, increases = (total(pick(x, 0) for x in changes) for pick in (minimum, maximum))
    return start + decreases, start + increases


def _product_extremes(signed: bool, initial: Scalar, terms: Sequence[Scalar]) -> tuple[Term, Term]:
    # Each term may be left out, so it takes the range [least, most] to the hull of itself and
    # its multiple. Clamping just outside the type keeps the numbers, and the solver's, narrow.
    least = most = reading(initial, signed)
    limit = 1 << initial.width
    for term in terms:
        factor = reading(term, signed)
        if factor is ONE:
            continue
        if signed:
            low, high = ite(factor < 0, most, least) * factor, ite(factor < 0, least, most) * factor
            least, most = maximum(minimum(least, low), -limit), minimum(maximum(most, high), limit)
        else:
            most = minimum(maximum(most, most * factor), limit)
    return least, most


def _breaks(
    extremes: Extremes, flags: frozenset[str], initial: Scalar, terms: Sequence[Scalar]
) -> Term:
    broken = FALSE
    for flag in sorted(flags):
        signed = flag == "nsw"
        broken |= any_of(~fits(x, initial.width, signed) for x in extremes(signed, initial, terms))
    return broken


def _explain(
    extremes: Extremes, flags: frozenset[str], initial: Scalar, terms: Sequence[Scalar]
) -> str:
    reasons = []
    for flag in sorted(flags):
        least, most = extremes(flag == "nsw", initial, terms)
        span = f"is {least} throughout" if least is most else f"stays within {least}..{most}"
        reading = "" if flag == "nsw" else "unsigned "
        reasons.append(
            f"the accumulator {span}, which fits {reading}{initial.type}, so {flag} holds"
        )
    return "; ".join(reasons)


def _flagged(extremes: Extremes, commutes: bool = True) -> AnyOrder:
    return AnyOrder(partial(_breaks, extremes), partial(_explain, extremes), commutes)


ANY_ORDER["arith.addi"] = _flagged(partial(_sum_extremes, 1))
ANY_ORDER["arith.subi"] = _flagged(partial(_sum_extremes, -1), commutes=False)
ANY_ORDER["arith.muli"] = _flagged(_product_extremes)
for _name in ("andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"):
    ANY_ORDER[f"arith.{_name}"] = AnyOrder()
for _name in ("minimumf", "maximumf", "minnumf", "maxnumf"):
    ANY_ORDER[f"arith.{_name}"] = AnyOrder()
ANY_ORDER["arith.addf"] = ANY_ORDER["arith.mulf"] = AnyOrder(exact=False)
ANY_ORDER["arith.subf"] = AnyOrder(exact=False, commutes=False)
