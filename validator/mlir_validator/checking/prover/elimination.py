"""Removing a piece's variables, each by showing that the others leave it just one value."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import (
    Term,
    all_of,
    any_of,
    conjuncts,
    fresh_variable,
    integer,
    ite,
    multiple_of,
    total,
)
from mlir_encodings.terms.folds import Piece
from mlir_encodings.terms.integers import linear_parts
from mlir_encodings.terms.rewriting import (
    Substitution,
    fresh_copy,
    replace_terms,
    substitute,
    subterms,
)
from mlir_validator.checking.solving.solver import reads_data
from mlir_validator.checking.symbolic.bounds import (
    Lattice,
    atoms,
    bounds_on,
    in_interval,
    interval_bounds,
    split_off,
)
from mlir_validator.checking.symbolic.facts import Facts

_MOST_DIGITS = 32


@dataclass(frozen=True)
class Solution:
    """The one value that a guard leaves a variable."""

    variable: Term
    value: Term
    coordinate: Term | None = None
    """What `value` is the tile start of. Bounds on the one are often bounds on the other."""


def _from_equation(variables: Sequence[Term], known: Sequence[Term]) -> Solution | None:
    # A variable with a step is left for last: its step is what will pin it down.
    innermost_first = variables[::-1]
    for variable in sorted(innermost_first, key=lambda v: Lattice.of(v, known) != Lattice()):
        for atom in known:
            parts = split_off(atom.args[0], variable) if atom.kind == "zero" else None
            if parts and parts[0].constant in (1, -1):
                return Solution(variable, -parts[1] * parts[0])
    return None


def _leading_digit(variables: Sequence[Term], known: Sequence[Term]) -> Solution | None:
    """From `8 * a + 4 * b + c == x`, the value of `a`, if `4 * b + c` spans less than 8.

    Starting from `c`, as is done for two digits, would leave `a` and `b` to divisibility.
    """
    for atom in known:
        parts = linear_parts(atom.args[0])[1] if atom.kind == "zero" else {}
        digits = sorted((name for name in variables if name in parts), key=lambda n: abs(parts[n]))
        if len(digits) < 3:
            continue
        leading = digits.pop()
        sign = 1 if parts[leading] > 0 else -1
        lower = total(name * parts[name] * sign for name in digits)
        rest = atom.args[0] * sign - leading * abs(parts[leading]) - lower
        if lower.high - lower.low < abs(parts[leading]) and rest.free.isdisjoint(variables):
            return Solution(leading, (-rest - lower.low) // abs(parts[leading]))
    return None


def solve_for(
    variable: Term, guards: Sequence[Term], facts: Facts, wanted: frozenset[Term] | None
) -> Solution | None:
    """The one value that `variable` can have when any of `guards` holds.

    Only bounds that mention something in `wanted` are tried, if that is given.
    """
    known = [atoms(guard) for guard in guards]
    if len(guards) == 1 and (solution := _from_equation([variable], known[0])):
        return solution
    lattice = Lattice.of(variable, known[0])
    under = facts.given(any_of(guards))
    aligned = multiple_of(variable - lattice.base, lattice.step)
    bounds = bounds_on(variable, dict.fromkeys(atom for some in known for atom in some))
    for bound in bounds + interval_bounds(variable):
        if wanted is not None and wanted.isdisjoint(bound.rest.free):
            continue
        signed = variable if bound.upper else -variable
        met = bound.scale * signed + bound.rest <= 0
        if under.holds(met & aligned & bound.is_tight(lattice), "one iteration reaches a point"):
            return Solution(variable, bound.nearest(lattice), bound.limit)
    return _from_equation([variable], [x for x in known[0] if all(x in some for some in known)])


def apply_solution(piece: Piece, solution: Solution, facts: Facts) -> Piece:
    """`piece` with a variable replaced by its one value, and the guard made plain again."""
    variable, change = solution.variable, Substitution({solution.variable: solution.value})
    guard = change(all_of(atoms(piece.guard))) & in_interval(solution.value, variable)
    if solution.coordinate is not None:
        guard = _plain(
            guard, solution, [a for a in atoms(piece.guard) if variable in a.free], facts
        )
    remaining = tuple(other for other in piece.variables if other is not variable)
    return replace(piece.map(change), variables=remaining, guard=guard)


def _plain(guard: Term, solution: Solution, bounds: Sequence[Term], facts: Facts) -> Term:
    """A guard without the tile start in it, if the solver confirms that it is the same."""
    assert solution.coordinate is not None
    rounding = {term for term in subterms([solution.value]) if term.kind in ("div", "mod")}
    rounding -= set(subterms(bounds))

    def is_plain(atom: Term) -> bool:
        return rounding.isdisjoint(subterms([atom]))

    plain = [atom for atom in atoms(guard) if is_plain(atom)]
    if len(plain) == len(atoms(guard)):
        return guard
    if facts.given(all_of(plain)).holds(guard, "each point of a range has its iteration"):
        return all_of(plain)
    moved = [substitute(atom, {solution.variable: solution.coordinate}) for atom in bounds]
    guesses = atoms(all_of([*moved, in_interval(solution.coordinate, solution.variable)]))
    candidates = [atom for atom in guesses if atom.kind == "le" and is_plain(atom)]
    under = facts.given(guard)
    plain += [atom for atom in candidates if under.holds(atom, "a guessed bound follows")]
    if facts.given(all_of(plain)).holds(guard, "each point of a range has its iteration"):
        return all_of(plain)
    return all_of([*plain, guard])


def _with_quotient(piece: Piece, whole: Term, divisor: Term, quotient: Term, rest: Term) -> Piece:
    parts = {
        term: quotient if term.kind in ("div", "quot") else rest
        for term in subterms(piece.terms)
        if term.kind in ("div", "mod", "quot", "rem") and term.args == (whole, divisor)
    }
    value = quotient * divisor + rest
    split = piece.with_terms(replace_terms(piece.terms, parts)).map(Substitution({whole: value}))
    variables = [
        new for old in piece.variables for new in ((quotient, rest) if old is whole else (old,))
    ]
    return replace(
        split,
        variables=tuple(variable for variable in variables if variable.kind == "variable"),
        guard=split.guard & (rest < divisor) & in_interval(value, whole),
    )


def uncoalesced(piece: Piece, facts: Facts) -> Piece:
    """`piece` over quotients and remainders, wherever it divides a variable by a positive size."""
    for term in subterms(piece.terms, lambda term: term.kind not in ("result", "choice")):
        if term.kind in ("div", "mod", "quot", "rem") and term.args[0] in piece.variables:
            whole, divisor = term.args
            invariant = divisor.free.isdisjoint(piece.variables) and divisor.high > 1
            stepped = Lattice.of(whole, atoms(piece.guard)) != Lattice()
            if whole.low < 0 or stepped or not invariant:
                continue
            if facts.given(piece.guard).holds(divisor > 0, "a divisor is positive"):
                quotient = fresh_variable("q", 0, whole.high // max(divisor.low, 1))
                rest = fresh_variable("r", 0, divisor.high - 1)
                return uncoalesced(_with_quotient(piece, whole, divisor, quotient, rest), facts)
    return piece


def _in_another_radix(piece: Piece) -> Piece:
    """Variables that are the digits of a number which the guard divides, as quotient and rest."""
    for term in subterms([piece.guard]):
        if term.kind not in ("div", "mod") or (divisor := term.args[1].constant or 0) < 2:
            continue
        start, weights = linear_parts(term.args[0])
        digits = sorted(weights, key=weights.__getitem__)
        if start or len(digits) < 2 or any(x not in piece.variables or x.low for x in digits):
            continue
        *places, count = accumulate((x.high + 1 for x in digits), operator.mul, initial=1)
        if places != [weights[x] for x in digits]:
            continue
        whole, higher = fresh_variable("n", 0, count - 1), digits[1:]
        lowest = Substitution({digits[0]: whole - total(x * weights[x] for x in higher)})
        others = Substitution({x: whole // weights[x] % (x.high + 1) for x in higher})
        joined = piece.map(lowest)
        if not joined.guard.free.isdisjoint(higher):
            continue
        variables = (whole, *(name for name in piece.variables if name not in digits))
        parts = fresh_variable("q", 0, whole.high // divisor), fresh_variable("r", 0, divisor - 1)
        joined = replace(joined.map(others), variables=variables)
        return _with_quotient(joined, whole, term.args[1], *parts)
    return piece


def _without_a_digit(piece: Piece, facts: Facts) -> Piece:
    """`piece` without a variable of few values, of which the guard's quotients leave just one."""
    divided = [term for term in subterms([piece.guard]) if term.kind in ("div", "mod")]
    for name in (name for name in piece.variables if name.high - name.low < _MOST_DIGITS):
        is_idle = not any(name in step.free for step in piece.steps)
        if not (is_idle and any(name in term.free for term in divided)):
            continue
        own = [part for part in conjuncts(piece.guard) if name in part.free]
        if any(part.free.intersection(piece.variables) != {name} for part in own):
            continue
        test, other = all_of(own), fresh_copy(name)
        twice = test & substitute(test, {name: other}) & name.ne(other)
        if facts.given(piece.guard).holds(~twice, "one iteration reaches a point"):
            cases = [
                (substitute(test, {name: integer(n)}), n) for n in range(name.low, name.high + 1)
            ]
            rest = all_of(part for part in conjuncts(piece.guard) if part not in own)
            moved = piece.map(Substitution({name: total(ite(hit, n, 0) for hit, n in cases)}))
            variables = tuple(each for each in piece.variables if each is not name)
            return replace(moved, variables=variables, guard=rest & any_of(hit for hit, _ in cases))
    return piece


def eliminate(piece: Piece, facts: Facts, wanted: frozenset[Term] | None = None) -> Piece:
    """`piece` without the variables that its guard determines, innermost first."""
    while piece.variables:
        guard = piece.guard
        if piece.free:
            # A scatter's points are paired by what they read, which data would only obscure.
            guard = all_of(part for part in conjuncts(guard) if not reads_data(part))
        known = atoms(guard)
        solution = _leading_digit(piece.variables, known) or _from_equation(piece.variables, known)
        for variable in reversed(piece.variables):
            solution = solution or solve_for(variable, [guard], facts, wanted)
        if solution is None:
            split = uncoalesced(piece, facts)
            split = _in_another_radix(piece) if split is piece else split
            split = _without_a_digit(piece, facts) if split is piece else split
            if split is piece:
                break
            piece = split
        else:
            piece = apply_solution(piece, solution, facts)
    return piece
