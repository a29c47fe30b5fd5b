"""Showing that one element refines another, by the first of some rules that applies."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import TRUE, Term, all_of
from mlir_encodings.terms.choices import has_choices
from mlir_encodings.terms.folds import Fold
from mlir_encodings.terms.rewriting import (
    outer_folds,
    replace_terms,
)
from mlir_validator.checking.freedom.following import (
    Follower,
    Pick,
    with_steps_spelled_out,
    without_the_sources,
)
from mlir_validator.checking.obligations.refinement import (
    all_refine,
    keeps_its_nan,
    refine_some_tie,
)
from mlir_validator.checking.prover.goals import Mismatch, Proof
from mlir_validator.checking.prover.matching import FoldMatch
from mlir_validator.checking.prover.picks import commit
from mlir_validator.checking.prover.pruning import Pruner, with_known_indices
from mlir_validator.checking.solving.budget import TooMuchWork
from mlir_validator.checking.symbolic.chains import Elements
from mlir_validator.checking.symbolic.facts import Facts

_MOST_COMPARISONS = 4000
_MOST_FAILED_RETRIES = 6


def fold_nodes(terms: Sequence[Term]) -> list[Term]:
    return list(dict.fromkeys(result.args[0] for result in outer_folds(terms)))


def _arrays(term: Term) -> frozenset[Term]:
    return frozenset(symbol for symbol in term.free if symbol.kind == "array" and symbol.data[2])


@dataclass(frozen=True)
class Reduction:
    """What is left of a goal once folds are paired, and the source has followed the target."""

    claim: Term
    picks: list[Pick]
    """What the claim takes the source to choose."""
    unpaired: list[Mismatch]
    """Why some fold of the target has no partner. Empty if the claim holds all the same."""


@dataclass(frozen=True, eq=False)
class Goal:
    """Under `facts`, each of `targets` refines its source."""

    comparison: Comparison
    sources: Elements
    targets: Elements
    facts: Facts
    peels: int
    """How many steps were taken out of folds on the way here."""

    @property
    def terms(self) -> Elements:
        return (*self.sources, *self.targets)

    @cached_property
    def reduction(self) -> Reduction:
        sources, facts = self.sources, self.facts
        paired, unpaired = self.comparison.pair_folds(sources, self.targets, facts)
        follower = Follower(paired)
        sides = follower.follow(sources), with_steps_spelled_out(paired)
        is_free = self.comparison.proof.may_break_ties
        claim, resolved = refine_some_tie(*sides) if is_free else (all_refine(*sides), [])
        if follower.had_no_guide and not facts.proves(claim, "the usual choice suits"):
            other = Follower(paired, unusual=True)
            if facts.proves(rival := all_refine(other.follow(sources), paired), "the other suits"):
                follower, claim, resolved = other, rival, []
        if self.comparison.proof.keeps_nans:
            claim &= all_of(map(keeps_its_nan, *sides))
        if unpaired and facts.holds(claim, "a fold does not matter"):
            unpaired = []
        ties = (Pick.giving(choice, claim) for choice in resolved)
        return Reduction(claim, [*follower.picks, *ties], unpaired)


Rule = Callable[[Goal], bool]
"""True if it proved the goal. False leaves that to the next rule. `Mismatch` ends the search."""


class Comparison:
    """Proves goals by `rules`, and keeps the whole search within its limits."""

    def __init__(self, proof: Proof, rules: Sequence[Rule], match: type[FoldMatch]) -> None:
        self.proof, self._rules, self.match = proof, rules, match
        self._comparisons = self._failed_retries = 0
        self.listings = 0
        """How many folds are written out, one within another."""

    def require(self, sources: Elements, targets: Elements, facts: Facts, peels: int = 0) -> None:
        """Raise `Mismatch` unless each of `targets` refines its source."""
        if sources == targets:
            return
        self._comparisons += 1
        if self._comparisons > _MOST_COMPARISONS:
            raise TooMuchWork("the proof has too many cases")
        prune = Pruner(facts)
        sources, targets = tuple(map(prune, sources)), tuple(map(prune, targets))
        if has_choices(sources):  # A choice follows only one of the very same operands.
            sources, targets = (with_known_indices(side, facts) for side in (sources, targets))
        goal = Goal(self, sources, targets, facts, peels)
        if not any(rule(goal) for rule in self._rules):
            reason = "an element was not shown to refine the source's"
            wrong = Mismatch(reason, facts, ~goal.reduction.claim, goal.terms)
            raise [*goal.reduction.unpaired, wrong][0]

    def require_claim(self, claim: Term, facts: Facts, broken: str) -> None:
        """Raise `Mismatch` unless `claim`, which is about both programs, holds."""
        follower = Follower(without_the_sources([claim]))
        [claim] = follower.follow([claim])
        if not facts.proves(claim, broken):
            raise Mismatch(broken, facts, ~claim)
        commit(self.proof, follower.picks, facts)

    def retry(self, step: Callable[[], None]) -> bool:
        """Whether `step` succeeds. Retries nest and multiply, so only a few may fail."""
        if self._failed_retries >= _MOST_FAILED_RETRIES:
            return False
        before = self._failed_retries
        succeeded = self.proof.attempt(step) is None
        self._failed_retries = before if succeeded else self._failed_retries + 1
        return succeeded

    def pair_folds(
        self, sources: Elements, targets: Elements, facts: Facts
    ) -> tuple[list[Term], list[Mismatch]]:
        """`targets`, with each fold replaced by a fold of the source that it refines."""
        ours, replacements, failures = fold_nodes(sources), dict[Term, Term](), []
        for node in fold_nodes(targets):
            if node in ours:
                continue
            target = Fold.of(node)
            alike = [
                other
                for other in ours
                if [s.sort for s in Fold.of(other).states] == [s.sort for s in target.states]
            ]
            alike.sort(key=lambda o: (len(_arrays(o) ^ _arrays(node)), o in replacements.values()))
            attempts = []
            for other in alike:
                match = self.match(self.proof, self.require, facts, Fold.of(other), target)
                if (failure := self.proof.attempt(match.require)) is None:
                    replacements[node] = other
                    break
                attempts.append(failure)
            else:
                lone = Mismatch(
                    "the target has a loop where the source has none", facts, TRUE, targets
                )
                failures.append(max(attempts, key=lambda failure: failure.progress, default=lone))
        return replace_terms(targets, replacements), failures
