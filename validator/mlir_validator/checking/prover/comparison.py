"""Showing that one element refines another, by pairing their folds and solving what is left."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from mlir_encodings.terms import TRUE, Term, elements, in_order, integer, ite, maximum, minimum
from mlir_encodings.terms.choices import has_choices, site_of
from mlir_encodings.terms.folds import Fold, Piece
from mlir_encodings.terms.rewriting import Substitution, renamed, replace_terms, subterms
from mlir_validator.checking.freedom.following import (
    Follower,
    Pick,
    with_steps_spelled_out,
    without_the_sources,
)
from mlir_validator.checking.obligations.refinement import all_refine, refine_some_tie
from mlir_validator.checking.prover.bounds import atoms, ends, in_interval
from mlir_validator.checking.prover.chains import Chains, Elements
from mlir_validator.checking.prover.facts import Facts
from mlir_validator.checking.prover.goals import Mismatch, Proof
from mlir_validator.checking.prover.lemmas import outer_folds, then
from mlir_validator.checking.prover.matching import FoldMatch, Uncovered
from mlir_validator.checking.prover.picks import commit
from mlir_validator.checking.prover.pruning import Pruner
from mlir_validator.checking.solving.budget import TooMuchWork
from mlir_validator.checking.solving.solver import reads_data

_MOST_COMPARISONS = 4000
_MOST_PEELED = 4
_MOST_FAILED_RETRIES = 6
_MOST_LISTED = 64
_LISTED = "row-major"


def _fold_nodes(terms: Sequence[Term]) -> list[Term]:
    return list(dict.fromkeys(result.args[0] for result in outer_folds(terms)))


def _deciding_choice(terms: Sequence[Term]) -> Term | None:
    """An open test on indices that decides which folds matter."""
    holds_fold: set[Term] = set()
    found = None
    for term in subterms(terms, lambda term: term.kind != "result"):
        if term.kind == "result" or not holds_fold.isdisjoint(term.args):
            holds_fold.add(term)
            if term.kind == "ite" and not reads_data(term.args[0]):
                found = term.args[0]
    return found


def _test_between_choices(targets: Sequence[Term]) -> Term | None:
    """A test that decides which of the target's own choices matters. The source has just one."""
    made: dict[Term, frozenset[Term]] = {}
    found = None
    for term in (
        subterms(targets, lambda term: term.kind != "result") if has_choices(targets) else ()
    ):
        inner = (made.get(part, frozenset()) for part in term.args if term.kind != "result")
        made[term] = frozenset([term]) if term.kind == "choice" else frozenset().union(*inner)
        if term.kind == "ite" and not has_choices(term.args[:1]):
            then, otherwise = made[term.args[1]], made[term.args[2]]
            found = term.args[0] if then - otherwise and otherwise - then else found
    return found


def _arrays(term: Term) -> frozenset[Term]:
    return frozenset(symbol for symbol in term.free if symbol.kind == "array" and symbol.data[2])


class Comparison:
    def __init__(self, proof: Proof, match: type[FoldMatch] = FoldMatch) -> None:
        self.proof, self.match = proof, match
        self._comparisons = self._failed_retries = self._listings = 0

    def _retry(self, step: Callable[[], None]) -> bool:
        """Whether `step` succeeds. Retries nest and multiply, so only a few may fail."""
        if self._failed_retries >= _MOST_FAILED_RETRIES:
            return False
        before = self._failed_retries
        succeeded = self.proof.attempt(step) is None
        self._failed_retries = before if succeeded else self._failed_retries + 1
        return succeeded

    def require(self, sources: Elements, targets: Elements, facts: Facts, peels: int = 0) -> None:
        """Raise `Mismatch` unless each of `targets` refines its source."""
        if sources == targets:
            return
        self._comparisons += 1
        if self._comparisons > _MOST_COMPARISONS:
            raise TooMuchWork("the proof has too many cases")
        prune = Pruner(facts)
        sources, targets = tuple(map(prune, sources)), tuple(map(prune, targets))
        if sources == targets:
            return
        if (test := _deciding_choice([*sources, *targets])) is not None:
            self._by_cases(test, sources, targets, facts)
            return
        paired, failures = self._pair_folds(sources, targets, facts)
        follower = Follower(paired)
        claim, resolved = refine_some_tie(follower.follow(sources), with_steps_spelled_out(paired))
        if follower.had_no_guide and not facts.proves(claim, "the usual choice suits"):
            other = Follower(paired, unusual=True)
            if facts.proves(rival := all_refine(other.follow(sources), paired), "the other suits"):
                follower, claim, resolved = other, rival, []
        if failures and not facts.holds(claim, "a fold does not matter"):
            self._recover(sources, targets, facts, failures, peels)
            return
        if facts.proves(claim, "an element refines the source's", self.proof.effort):
            picks = [*follower.picks, *(Pick.giving(choice, claim) for choice in resolved)]
            commit(self.proof, picks, facts, (*sources, *targets))
        elif (test := _test_between_choices(targets)) is not None:
            self._by_cases(test, sources, targets, facts)
        elif not self._listed(sources, targets, facts):
            reason = "an element was not shown to refine the source's"
            raise Mismatch(reason, facts, ~claim, (*sources, *targets))

    def require_claim(self, claim: Term, facts: Facts, broken: str) -> None:
        """Raise `Mismatch` unless `claim`, which is about both programs, holds."""
        follower = Follower(without_the_sources([claim]))
        [claim] = follower.follow([claim])
        if not facts.proves(claim, broken):
            raise Mismatch(broken, facts, ~claim)
        commit(self.proof, follower.picks, facts)

    def _by_cases(self, test: Term, sources: Elements, targets: Elements, facts: Facts) -> None:
        for case in (test, ~test):
            literal = {test: TRUE if case is test else ~TRUE}
            terms = tuple(replace_terms([*sources, *targets], literal))
            self.require(terms[: len(sources)], terms[len(sources) :], facts.given(case))

    def _pair_folds(
        self, sources: Elements, targets: Elements, facts: Facts
    ) -> tuple[list[Term], list[Mismatch]]:
        """`targets`, with each fold replaced by a fold of the source that it refines."""
        ours, replacements, failures = _fold_nodes(sources), dict[Term, Term](), []
        for node in _fold_nodes(targets):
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

    def _recover(
        self,
        sources: Elements,
        targets: Elements,
        facts: Facts,
        failures: list[Mismatch],
        peels: int,
    ) -> None:
        """Some folds found no partner. The target may take a few steps outside of them."""
        empty = dict(_empty_folds([*sources, *targets], facts))
        if empty:
            ours, theirs = (tuple(replace_terms(side, empty)) for side in (sources, targets))
            self.require(ours, theirs, facts, peels)
            return
        if peels < _MOST_PEELED and isinstance(failures[0], Uncovered):
            for node in _fold_nodes(sources):
                for end, results in _peelings(Fold.of(node), facts):
                    old = Fold.of(node).results()
                    peeled = tuple(replace_terms(sources, dict(zip(old, results, strict=True))))
                    picks = _fixed_orders([node], end)
                    if self._retry(partial(self._with, picks, peeled, targets, facts, peels + 1)):
                        return
        for ours, theirs in _merges_as_folds(sources, targets) if not peels else ():
            if self._retry(partial(self.require, ours, theirs, facts, 1)):
                return
        if not self._listed(sources, targets, facts):
            raise failures[0]

    def _listed(self, sources: Elements, targets: Elements, facts: Facts) -> bool:
        """Try again with the short folds of both sides written out."""
        if self._listings >= self.match.most_listings:
            return False
        shared = set(_fold_nodes(sources)) & set(_fold_nodes(targets))
        shared.update(x for x in _fold_nodes(targets) if not self.match.may_list(Fold.of(x)))
        new_sources, new_targets = (
            tuple(replace_terms(terms, dict(_listings(terms, shared, terms is sources))))
            for terms in (sources, targets)
        )
        if (new_sources, new_targets) == (sources, targets):
            return False
        picks = _fixed_orders(set(_fold_nodes(sources)) - set(_fold_nodes(new_sources)), _LISTED)
        self._listings += 1
        try:
            return self._retry(
                partial(self._with, picks, new_sources, new_targets, facts, _MOST_PEELED)
            )
        finally:
            self._listings -= 1

    def _with(
        self, picks: list[Pick], sources: Elements, targets: Elements, facts: Facts, peels: int
    ) -> None:
        """As `require`, for a source whose order was fixed in part, for every other use too."""
        before = dict(self.proof.picks)
        self.require(sources, targets, facts, peels)
        # A pick for the rest of a fold already says which points it leaves out.
        sites = {site for site, made in self.proof.picks.items() if made is not before.get(site)}
        alone = [
            pick for pick in picks if pick.label == _LISTED or site_of(pick.choice) not in sites
        ]
        commit(self.proof, alone, facts, (*sources, *targets))


def _fixed_orders(folds: Iterable[Term], how: str) -> list[Pick]:
    pieces = [piece for node in in_order(folds) for piece in Fold.of(node).pieces]
    return [Pick(piece.choices[0], how) for piece in pieces if piece.free and piece.choices]


def _empty_folds(terms: Sequence[Term], facts: Facts) -> Iterator[tuple[Term, Term]]:
    """Each result of a fold that takes no step here, and what it starts from."""
    for node in _fold_nodes(terms):
        fold = renamed(Fold.of(node))
        if all(facts.holds(~piece.guard, "a piece is empty") for piece in fold.pieces):
            yield from zip(Fold.of(node).results(), fold.initial, strict=True)


def _as_one_step(term: Term, other: Term) -> Term | None:
    """`term`, which merges one fold into what the fold `other` starts from, as a fold itself."""
    if other.kind != "result" or term.kind == "result" or len(outer_folds([term])) != 1:
        return None
    if term.sort != other.sort:
        return None
    held = elements.state(elements.type_of(term))
    (start, *more), _ = Chains((held,)).split((other,))
    [step] = replace_terms([term], {start: held})
    if more or step is term or any(held in fold.free for fold in outer_folds([step])):
        return None
    return Fold((held,), (start,), (Piece((), TRUE, (step,), (), ()),)).results()[0]


def _merges_as_folds(sources: Elements, targets: Elements) -> Iterator[tuple[Elements, Elements]]:
    """`init + sum(0, ...)` is a partial reduction with one part."""
    if len(sources) == 1:
        if (wrapped := _as_one_step(targets[0], sources[0])) is not None:
            yield sources, (wrapped,)
        if (wrapped := _as_one_step(sources[0], targets[0])) is not None:
            yield (wrapped,), targets


def _take(fold: Fold, piece: Piece, point: Sequence[Term], held: Elements) -> Elements:
    at = piece.map(Substitution(dict(zip(piece.variables, point, strict=True))))
    guard = at.guard
    for value, name in zip(point, piece.variables, strict=True):
        guard &= in_interval(value, name)
    taken = then(fold.states, held, at.steps)
    return tuple(ite(guard, new, old) for new, old in zip(taken, held, strict=True))


def _peelings(fold: Fold, facts: Facts) -> Iterator[tuple[str, Elements]]:
    """The fold with its first step, or its last, taken outside of it."""
    fold = renamed(fold)
    if len(fold.pieces) != 1 or len(fold.pieces[0].variables) != 1:
        return
    [piece] = fold.pieces
    [name] = piece.variables
    if [part for part in piece.time if part.kind != "int"] != [name]:
        return
    first, last = ends(name, atoms(piece.guard))
    for at_end, end in ((False, maximum(*first)), (True, minimum(*last))):
        rest = replace(piece, guard=piece.guard & (name < end if at_end else name > end))
        if facts.given(piece.guard).holds(name <= end if at_end else name >= end, "an end"):
            if at_end:
                yield (
                    "last",
                    _take(fold, piece, [end], renamed(replace(fold, pieces=(rest,))).results()),
                )
            else:
                initial = _take(fold, piece, [end], fold.initial)
                yield "first", renamed(Fold(fold.states, initial, (rest,))).results()


def _listings(terms: Elements, kept: set[Term], is_source: bool) -> Iterator[tuple[Term, Term]]:
    """Each result of a short fold, and the same as nested steps. A target's must have one order."""
    for node in _fold_nodes(terms):
        fold = renamed(Fold.of(node))
        if node in kept or len(fold.pieces) != 1:
            continue
        [piece] = fold.pieces
        points: list[tuple[Term, ...]] = [()]
        for name in piece.variables:
            values = range(name.low, min(name.high, name.low + _MOST_LISTED) + 1)
            points = [(*point, integer(n)) for point in points[: _MOST_LISTED + 1] for n in values]
        row_major = tuple(part for part in piece.time if part.kind != "int") == piece.variables
        if len(points) > _MOST_LISTED or not (row_major or len(points) == 1):
            continue
        if is_source or all(piece.ordered) or len(points) == 1:
            held = fold.initial
            for point in points:
                held = _take(fold, piece, point, held)
            yield from zip(Fold.of(node).results(), held, strict=True)
