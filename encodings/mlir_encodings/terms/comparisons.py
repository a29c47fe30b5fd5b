"""Comparisons, each normalised to a statement about one integer and zero."""

import math
from collections.abc import Callable

from mlir_encodings.terms.booleans import ite
from mlir_encodings.terms.core import (
    BOOL,
    FALSE,
    INT,
    KINDS,
    ONE,
    TRUE,
    ZERO,
    Kind,
    Term,
    boolean,
    in_order,
    make,
)
from mlir_encodings.terms.integers import linear, linear_parts, weighted_sum


def _through_choice(term: Term, test: Callable[[Term], Term]) -> Term | None:
    """Decide `test` in each branch, when `term` only chooses between two literals."""
    constant, coefficients = linear_parts(term)
    if len(coefficients) == 1:
        [(atom, factor)] = coefficients.items()
        if atom.kind == "ite" and atom.args[1].kind == atom.args[2].kind == "int":
            return ite(atom.args[0], *(test(side * factor + constant) for side in atom.args[1:]))
    return None


def at_most_zero(term: Term) -> Term:
    if term.high <= 0:
        return TRUE
    if term.low > 0:
        return FALSE
    if (decided := _through_choice(term, at_most_zero)) is not None:
        return decided
    constant, coefficients = linear_parts(term)
    if (common := math.gcd(*coefficients.values())) > 1:
        scaled = {atom: factor // common for atom, factor in coefficients.items()}
        term = linear(-(-constant // common), scaled)
    return make("le", BOOL, (term,))


def at_most(left: Term, right: Term, margin: int) -> Term:
    """`left + margin <= right`."""
    if left.high + margin <= right.low:
        return TRUE
    if left.low + margin > right.high:
        return FALSE
    return at_most_zero(weighted_sum(margin, ((left, 1), (right, -1))))


def is_zero(term: Term) -> Term:
    if term.low > 0 or term.high < 0:
        return FALSE
    if term.kind == "int":
        return TRUE
    if (decided := _through_choice(term, is_zero)) is not None:
        return decided
    constant, coefficients = linear_parts(term)
    common = math.gcd(*coefficients.values())
    if constant % common:
        return FALSE
    common = common if next(iter(coefficients.values())) > 0 else -common
    if common != 1:
        term = linear(constant // common, {a: n // common for a, n in coefficients.items()})
    return make("zero", BOOL, (term,))


def equal(left: Term, right: Term) -> Term:
    if left is right:
        return TRUE
    if left.sort is INT:
        return is_zero(left - right)
    if left.sort is BOOL:
        return ite(left, right, ~right)
    if left.kind == right.kind == "float":
        return boolean(left.data == right.data)
    return make("same", BOOL, in_order((left, right)))


def multiple_of(term: Term, step: Term) -> Term:
    """Whether `step` divides `term`. The prover reads a loop's step back from this node."""
    constant, coefficients = linear_parts(term)
    parts = [
        (atom.args[0] if atom.kind == "mod" and atom.args[1] is step else atom, factor)
        for atom, factor in coefficients.items()
    ]
    term = weighted_sum(constant, parts)
    if term is ZERO or step is ONE:
        return TRUE
    if step.kind == "int":
        if step is ZERO:
            return is_zero(term)
        constant, coefficients = linear_parts(term)
        kept = {atom: factor for atom, factor in coefficients.items() if factor % step.low}
        term = linear(constant % step.low, kept)
        if term.kind == "int":
            return boolean(term is ZERO)
    return make("multiple", BOOL, (term, step))


def _same_float(left: float, right: float) -> bool:
    return left.hex() == right.hex()


KINDS["le"] = Kind(lambda _, args: at_most_zero(args[0]), lambda _, values: values[0] <= 0)
KINDS["zero"] = Kind(lambda _, args: is_zero(args[0]), lambda _, values: values[0] == 0)
KINDS["same"] = Kind(lambda _, args: equal(*args), lambda _, values: _same_float(*values))
KINDS["multiple"] = Kind(
    lambda _, args: multiple_of(*args),
    lambda _, values: (values[0] % values[1] if values[1] else values[0]) == 0,
)
