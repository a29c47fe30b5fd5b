"""Useful instances of "the source has no UB at any iteration". Every instance is sound."""

from collections.abc import Iterator, Sequence

from mlir_encodings.machine import Violation
from mlir_encodings.terms import Term, all_of, conjuncts, integer, maximum, minimum
from mlir_encodings.terms.integers import linear_parts
from mlir_encodings.terms.rewriting import Substitution, fresh_copy, substitute, subterms
from mlir_validator.checking.symbolic.bounds import atoms, ends, in_interval, split_off

_MOST_READS = 12


def reads_in(terms: Sequence[Term]) -> list[Term]:
    outside_folds = subterms(terms, lambda term: term.kind != "result")
    return [term for term in outside_folds if term.kind == "read" and len(term.args) > 1]


def solve(unknowns: Sequence[Term], differences: Sequence[Term]) -> dict[Term, Term]:
    """A guess at values of `unknowns` that make the differences zero, for as many as is easy."""
    solution: dict[Term, Term] = {}
    for exact in (True, False):
        for difference in sorted(differences, key=lambda d: len(d.free.intersection(unknowns))):
            difference = substitute(difference, solution)
            for unknown in reversed(unknowns):
                parts = split_off(difference, unknown)
                if parts and (not exact or parts[0].constant in (1, -1)):
                    change = Substitution({unknown: -parts[1] // parts[0]})
                    solution = {name: change(value) for name, value in solution.items()}
                    solution[unknown] = change(unknown)
                    break
    return solution


def mixed_radix(unknowns: Sequence[Term], differences: Sequence[Term]) -> dict[Term, Term]:
    """As `solve`, but `4 * a + b == x` with `b` below 4 gives both `a` and `b`."""
    singles = [d for d in differences if len(d.free.intersection(unknowns)) == 1]
    solution = solve(unknowns, singles)
    for difference in differences:
        difference = Substitution(solution)(difference)
        _, parts = linear_parts(difference)
        digits = sorted((name for name in unknowns if name in parts), key=lambda n: -abs(parts[n]))
        if len(digits) > 1:
            # A digit with a negative weight counts down from its last value.
            zeros = {name: integer(0 if parts[name] > 0 else name.high) for name in digits}
            rest = -substitute(difference, zeros)
            for name in digits:
                count, rest = rest // abs(parts[name]), rest % abs(parts[name])
                solution[name] = count if parts[name] > 0 else zeros[name] - count
    remaining = [name for name in unknowns if name not in solution]
    return solution | solve(remaining, [Substitution(solution)(d) for d in differences])


def _instance(violation: Violation, chosen: dict[Term, Term], last: Sequence[bool]) -> Term:
    """The violation's absence at `chosen`, with each other variable at one end of its range."""
    ranges = [in_interval(value, variable) for variable, value in chosen.items()]
    condition = all_of([substitute(violation.condition, chosen), *ranges])
    remaining = [
        pair for pair in zip(violation.variables, last, strict=True) if pair[0] not in chosen
    ]
    inner: set[Term] = set()
    while remaining:
        variable, at_end = remaining.pop()
        # A conjunct that is not about a range is the failure itself, and must not choose the end.
        scope = [part for part in conjuncts(violation.scope) if variable in part.free]
        known = atoms(substitute(all_of(scope), chosen))
        guesses = ends(variable, [atom for atom in known if inner.isdisjoint(atom.free)])[at_end]
        inner.add(variable)
        value = minimum(*guesses) if at_end else maximum(*guesses)
        condition = substitute(condition, {variable: value}) & in_interval(value, variable)
    return ~condition


def corners(violation: Violation) -> Iterator[Term]:
    """The first and the last iteration, and those where one loop is at its other end."""
    count = len(violation.variables)
    for flipped in range(-1, count if count > 1 else 0):
        for at_end in (False, True):
            yield _instance(violation, {}, [at_end != (loop == flipped) for loop in range(count)])


def like(violation: Violation, goal: Sequence[Term], variables: Sequence[Term]) -> Iterator[Term]:
    """The iterations that read what `goal` reads, and the one that has the same `variables`."""
    at_start = [False] * len(violation.variables)
    if len(variables) == len(violation.variables):
        yield _instance(violation, dict(zip(violation.variables, variables, strict=True)), at_start)
    wanted = reads_in(goal)
    for own in reads_in([violation.condition]):
        for read in [read for read in wanted if read.args[0] is own.args[0]][:_MOST_READS]:
            pairs = zip(own.args[1:], read.args[1:], strict=True)
            chosen = mixed_radix(violation.variables, [ours - theirs for ours, theirs in pairs])
            if chosen or read is own:
                yield _instance(violation, chosen, at_start)
                if len(chosen) < len(at_start):
                    yield _instance(violation, chosen, [True] * len(at_start))


def with_own_names(violation: Violation) -> Violation:
    """The violation over variables that no goal can mention."""
    change = Substitution({variable: fresh_copy(variable) for variable in violation.variables})
    return violation.map(change)
