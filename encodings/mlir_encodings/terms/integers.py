"""Sums, products, extrema and wrapping, in a normal form that makes regrouping free."""

import math
from collections.abc import Iterable, Sequence

from mlir_encodings.terms.core import (
    INT,
    KINDS,
    ONE,
    ZERO,
    Kind,
    Term,
    in_order,
    integer,
    lift,
    make,
)

Coefficients = dict[Term, int]

_MOST_DISTRIBUTED = 16
_MOST_FACTORS = 64
_WIDEST = 1 << 64 * _MOST_FACTORS
"""A larger product keeps its wraps, or each squaring would double the length of its bounds."""


def linear_parts(term: Term) -> tuple[int, Coefficients]:
    """`term` as a constant plus multiples of atoms."""
    if term.kind == "int":
        return term.low, {}
    if term.kind == "sum":
        return term.data[0], dict(zip(term.args, term.data[1], strict=True))
    return 0, {term: 1}


def linear(constant: int, coefficients: Coefficients) -> Term:
    """The inverse of `linear_parts`."""
    atoms = in_order(atom for atom, factor in coefficients.items() if factor)
    if not atoms:
        return integer(constant)
    factors = tuple([coefficients[atom] for atom in atoms])
    if constant == 0 and factors == (1,):
        return atoms[0]
    low = high = constant
    for atom, factor in zip(atoms, factors, strict=True):
        low += factor * (atom.low if factor > 0 else atom.high)
        high += factor * (atom.high if factor > 0 else atom.low)
    return make("sum", INT, atoms, (constant, factors), low, high)


def weighted_sum(constant: int, terms: Iterable[tuple[Term, int]]) -> Term:
    coefficients: Coefficients = {}
    for term, weight in terms:
        if term.kind == "int":
            constant += weight * term.low
        elif term.kind == "sum":
            constant += weight * term.data[0]
            for atom, factor in zip(term.args, term.data[1], strict=True):
                coefficients[atom] = coefficients.get(atom, 0) + weight * factor
        else:
            coefficients[term] = coefficients.get(term, 0) + weight
    return linear(constant, coefficients)


def add(left: Term, right: Term, weight: int = 1) -> Term:
    """`left + weight * right`."""
    if right.kind == "int":
        if left.kind == "int":
            return integer(left.low + weight * right.low)
        if right.low == 0:
            return left
    return weighted_sum(0, ((left, 1), (right, weight)))


def total(terms: Iterable[Term]) -> Term:
    return weighted_sum(0, ((term, 1) for term in terms))


def factors_of(atom: Term) -> tuple[Term, ...]:
    return atom.args if atom.kind == "product" else () if atom is ONE else (atom,)


def _monomial(factors: Sequence[Term]) -> Term:
    if len(factors) < 2:
        return factors[0] if factors else ONE
    low = high = 1
    for factor in factors:
        corners = (low * factor.low, low * factor.high, high * factor.low, high * factor.high)
        low, high = min(corners), max(corners)
    return make("product", INT, in_order(factors), None, low, high)


def _monomials(term: Term) -> list[tuple[Term, int]]:
    constant, coefficients = linear_parts(term)
    return [*coefficients.items(), *([(ONE, constant)] if constant else [])]


def multiply(left: Term, right: Term) -> Term:
    if left.kind == "int":
        left, right = right, left
    if right.kind == "int":
        if left.kind == "int":
            return integer(left.low * right.low)
        return weighted_sum(0, ((left, right.low),))
    for quotient, divisor in ((left, right), (right, left)):
        if quotient.kind == "div" and quotient.args[1] is divisor:
            return quotient.args[0] - quotient.args[0] % divisor
        if quotient.kind == "quot" and quotient.args[1] is divisor:
            return quotient.args[0] - KINDS["rem"].rebuild(quotient, quotient.args)
    if left.kind != "sum" and right.kind != "sum":
        factors = factors_of(left) + factors_of(right)
        if len(factors) <= _MOST_FACTORS:
            return _monomial(factors)
    lefts, rights = _monomials(left), _monomials(right)
    longest = max(len(factors_of(atom)) for atom, _ in lefts + rights)
    if len(lefts) * len(rights) > _MOST_DISTRIBUTED or longest > _MOST_FACTORS:
        return _monomial((left, right))
    return weighted_sum(
        0, ((_monomial(factors_of(a) + factors_of(b)), m * n) for a, m in lefts for b, n in rights)
    )


def product(terms: Iterable[Term]) -> Term:
    result = ONE
    for term in terms:
        result = multiply(result, term)
    return result


def _extremum(kind: str, operands: Iterable[Term | int]) -> Term:
    sign, pick = (1, min) if kind == "min" else (-1, max)
    flat: set[Term] = set()
    for operand in map(lift, operands):
        flat.update(operand.args if operand.kind == kind else (operand,))

    def beats(first: Term, second: Term) -> bool:
        return (first.high <= second.low if sign > 0 else first.low >= second.high) or (
            len(flat) <= 4 and add(ZERO, first - second, sign).high <= 0
        )

    kept: list[Term] = []
    for term in in_order(flat):
        if not any(beats(other, term) for other in kept):
            kept = [other for other in kept if not beats(term, other)] + [term]
    if len(kept) == 1:
        return kept[0]
    low, high = pick(term.low for term in kept), pick(term.high for term in kept)
    return make(kind, INT, tuple(kept), None, low, high)


def minimum(*operands: Term | int) -> Term:
    return _extremum("min", operands)


def maximum(*operands: Term | int) -> Term:
    return _extremum("max", operands)


def value_range(width: int, signed: bool = True) -> tuple[int, int]:
    low = -(1 << width - 1) if signed else 0
    return low, low + (1 << width) - 1


def wrapped(value: int, width: int, signed: bool = True) -> int:
    low = -(1 << width - 1) if signed else 0
    return ((value - low) & ((1 << width) - 1)) + low


def _congruent(term: Term, width: int) -> Term:
    """A term equal to `term` modulo 2**width, without the inner wraps that then do nothing."""

    def loosen(atom: Term) -> Term:
        if atom.kind == "wrap" and atom.data[0] >= width:
            inner = atom.args[0]
            return inner if atom.data[0] == width else _congruent(inner, width)
        if atom.kind == "product" and len(atom.args) <= _MOST_FACTORS:
            loosened = [loosen(factor) if factor.kind == "wrap" else factor for factor in atom.args]
            whole = product(
                new if len(_monomials(new)) == 1 else old
                for new, old in zip(loosened, atom.args, strict=True)
            )
            return whole if max(-whole.low, whole.high) <= _WIDEST else atom
        return atom

    constant, coefficients = linear_parts(term)
    constant, coefficients = linear_parts(
        weighted_sum(constant, ((loosen(atom), factor) for atom, factor in coefficients.items()))
    )
    reduced = {atom: wrapped(factor, width) for atom, factor in coefficients.items()}
    return linear(wrapped(constant, width), reduced)


def wrap(term: Term, width: int, signed: bool = True) -> Term:
    """The low `width` bits of `term`, read as signed or as unsigned."""
    low, high = value_range(width, signed)
    if low <= term.low and term.high <= high:
        return term
    if term.kind == "int":
        return integer(wrapped(term.low, width, signed))
    if term.kind == "ite" and term.args[1].kind == term.args[2].kind == "int":
        branches = [wrap(branch, width, signed) for branch in term.args[1:]]
        return KINDS["ite"].rebuild(term, (term.args[0], *branches))
    term = _congruent(term, width)
    period = (term.low - low) >> width
    if period == (term.high - low) >> width:
        return term - (period << width)
    return make("wrap", INT, (term,), (width, signed), low, high)


def fits(term: Term, width: int, signed: bool = True) -> Term:
    low, high = value_range(width, signed)
    return (term >= low) & (term <= high)


KINDS["sum"] = Kind(
    lambda term, args: weighted_sum(term.data[0], zip(args, term.data[1], strict=True)),
    lambda term, values: term.data[0] + sum(map(int.__mul__, term.data[1], values)),
)
KINDS["product"] = Kind(lambda _, args: product(args), lambda _, values: math.prod(values))
KINDS["min"] = Kind(lambda _, args: minimum(*args), lambda _, values: min(values))
KINDS["max"] = Kind(lambda _, args: maximum(*args), lambda _, values: max(values))
KINDS["wrap"] = Kind(
    lambda term, args: wrap(args[0], *term.data),
    lambda term, values: wrapped(values[0], *term.data),
)
