"""What is known at one place of a proof."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import field, replace

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Violation
from mlir_encodings.terms import FALSE, TRUE, Term, all_of, conjuncts
from mlir_encodings.terms.rewriting import subterms
from mlir_validator.checking.solving.solver import CHEAP, QUICK, Solver, Status, reads_data
from mlir_validator.checking.symbolic import instances
from mlir_validator.checking.symbolic.products import monotonicity


@dataclass(frozen=True, eq=False)
class Facts:
    """What holds at one place, and the queries that may use it."""

    solver: Solver
    known: tuple[Term, ...] = ()
    nonlinear: tuple[Term, ...] = ()
    """Facts that would make every query hard, kept for those that are hard anyway."""
    absent: tuple[Violation, ...] = ()
    """Violations of the source's loops, which occur at no iteration."""
    _corners: dict[Violation, list[Term]] = field(default_factory=dict)

    def given(self, condition: Term) -> Facts:
        new = tuple(part for part in conjuncts(condition) if part not in self.known)
        return replace(self, known=self.known + new) if new else self

    def common(self, other: Facts) -> Facts:
        """The facts that `other` has too."""
        theirs = {*other.known, *other.nonlinear}
        known, nonlinear = (
            tuple(filter(theirs.__contains__, x)) for x in (self.known, self.nonlinear)
        )
        return replace(self, known=known, nonlinear=nonlinear)

    def _connected(self, formula: Term, candidates: Sequence[Term]) -> list[Term]:
        """The facts that share unknowns with `formula`, directly or through other facts."""
        symbols, found = set(formula.free), list[Term]()
        while True:
            joining = [fact for fact in candidates if not symbols.isdisjoint(fact.free)]
            if not joining:
                return found + [fact for fact in candidates if fact is FALSE]
            found += joining
            candidates = [fact for fact in candidates if symbols.isdisjoint(fact.free)]
            symbols.update(*(fact.free for fact in joining))

    def _impossible(self, formula: Term, facts: Sequence[Term], purpose: str, effort: int) -> bool:
        if not reads_data(formula):
            facts = [fact for fact in facts if not reads_data(fact)]
        query = all_of([formula, *self._connected(formula, facts)])
        if self.nonlinear and any(term.kind == "product" for term in subterms([query])):
            query = all_of([query, *self._connected(query, self.nonlinear)])
        return self.solver.check(query, purpose, effort).status is Status.IMPOSSIBLE

    def holds(self, claim: Term, purpose: str) -> bool:
        """A cheap test, for where a "no" costs little."""
        claim = all_of(part for part in conjuncts(claim) if part not in self.known)
        if claim is TRUE or claim is FALSE:
            return claim is TRUE
        return self._impossible(~claim, self.known, purpose, CHEAP)

    def proves(
        self, claim: Term, purpose: str, effort: int = QUICK, variables: Sequence[Term] = ()
    ) -> bool:
        """As `holds`, with all that is known, the absence of UB in the source's loops included."""
        if claim is TRUE or self.holds(claim, purpose):
            return True
        lemmas = [] if reads_data(claim) else monotonicity(all_of([~claim, *self.known]))
        if lemmas and self.holds(all_of(lemmas).implies(claim), purpose):
            return True
        facts = [*self.known, *self._instances(claim, variables)]
        if (
            effort <= QUICK
            and len(facts) == len(self.known)
            and not any(map(reads_data, [claim, *facts]))
        ):
            return False
        return (
            self.solver.check(all_of([~claim, *facts]), purpose, effort).status is Status.IMPOSSIBLE
        )

    def _instances(self, claim: Term, variables: Sequence[Term]) -> list[Term]:
        found: list[Term] = []
        goal = [claim, *self.known]
        for violation in self.absent:
            if reads_data(violation.condition):
                if any(map(reads_data, goal)):
                    found += instances.like(violation, goal, variables)
                continue
            if violation not in self._corners:
                self._corners[violation] = list(instances.corners(violation))
            found += self._corners[violation] + list(instances.like(violation, (), variables))
        return found

    def example_of(self, condition: Term) -> Term:
        """A formula whose models are inputs, as far as is known, on which `condition` holds."""
        return all_of([condition, *self.known, *self._instances(condition, ())])
