"""The counter of a loop that stands for two, as a quotient and a remainder by a symbolic size."""

from mlir_encodings.terms import INT, ZERO, Term, product
from mlir_encodings.terms.core import KINDS, Kind, make
from mlir_encodings.terms.integers import factors_of, linear_parts

DIVISIONS = ("div", "quot", "mod", "rem")
_MOST_MONOMIALS = 16


def digits(high: Term, low: Term, base: Term, most: int) -> Term:
    """`high * base + low`, which is at most `most`, where `0 <= high` and `0 <= low < base`."""
    return make("digits", INT, (high, low, base), most, 0, most)


def exact_quotient(dividend: Term, divisor: Term) -> Term | None:
    """If one polynomial is a multiple of the other."""
    lead = next((x for x in linear_parts(divisor)[1].items() if abs(x[1]) == 1), None)
    quotient = ZERO
    for _ in range(_MOST_MONOMIALS if lead else 0):
        if (rest := dividend - quotient * divisor) is ZERO:
            return quotient
        assert lead is not None
        for monomial, count in linear_parts(rest)[1].items():
            if lead[0] in (factors := list(factors_of(monomial))):
                factors.remove(lead[0])
                quotient += product(factors) * count * lead[1]
                break
    return None


def _compared(test: Term) -> Term:
    for number, sign in linear_parts(test.args[0])[1].items():
        if number.kind == "digits" and abs(sign) == 1:
            high, _, base = number.args
            bound = number + 1 - test.args[0] if sign > 0 else number + test.args[0]
            if (times := exact_quotient(bound, base)) is not None:
                return divided(high < times if sign > 0 else high >= times)
    return test


def divided(term: Term) -> Term:
    """`term`, worked out if it divides digits by a multiple of their base, or compares the two."""
    if term.kind == "le":
        return _compared(term)
    if term.kind not in DIVISIONS or term.args[0].kind != "digits":
        return term
    number, divisor = term.args
    high, low, base = number.args
    if divisor is base:
        return high if term.kind in ("div", "quot") else low
    times = exact_quotient(divisor, base)
    if times is None or high.kind != "digits" or times is not high.args[2]:
        return term
    return (
        high.args[0]
        if term.kind in ("div", "quot")
        else digits(high.args[1], low, base, number.data)
    )


KINDS["digits"] = Kind(
    lambda term, args: digits(args[0], args[1], args[2], term.data),
    lambda _, values: values[0] * values[2] + values[1],
)
