"""The rules by which one element is shown to refine another, in the order that they are tried.

Each docstring states a rule, and then why it is sound. What picks a rule's cases or its fold is
only a guess: a bad one costs a proof, and never makes one.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial

from mlir_encodings.assumptions import REGROUPING
from mlir_encodings.ir import FloatType
from mlir_encodings.terms import (
    BOOL,
    FALSE,
    TRUE,
    Term,
    any_of,
    elements,
    in_order,
    integer,
    ite,
    maximum,
    minimum,
)
from mlir_encodings.terms.choices import has_choices, site_of
from mlir_encodings.terms.folds import Fold, Piece
from mlir_encodings.terms.rewriting import (
    Substitution,
    outer_folds,
    renamed,
    replace_terms,
    subterms,
)
from mlir_validator.checking.freedom.following import (
    Pick,
)
from mlir_validator.checking.freedom.regrouping import FloatStep, regrouping_among
from mlir_validator.checking.obligations.refinement import same_nan
from mlir_validator.checking.prover.comparison import Goal, Rule, fold_nodes
from mlir_validator.checking.prover.elimination import eliminate
from mlir_validator.checking.prover.lemmas import may_regroup, then
from mlir_validator.checking.prover.matching import Uncovered
from mlir_validator.checking.prover.picks import commit
from mlir_validator.checking.solving.solver import reads_data
from mlir_validator.checking.symbolic.bounds import atoms, ends, in_interval
from mlir_validator.checking.symbolic.chains import Chains, Elements
from mlir_validator.checking.symbolic.facts import Facts

_MOST_PARTS = 2
_MOST_PEELED = 4
_MOST_LISTED = 64
_MOST_REGROUPED = 1024
_LISTED = "row-major"


def same_term(goal: Goal) -> bool:
    """An element refines itself.

    Sound because terms are hash-consed, and the two programs share no choice.
    """
    return goal.sources == goal.targets


def cases_on_indices(goal: Goal) -> bool:
    """Where a test on indices decides which folds matter, prove the goal for both outcomes.

    Sound because the test holds or fails, and each case assumes just its own outcome.
    """
    return _by_cases(goal, _deciding_choice(goal.terms))


def ask_the_solver(goal: Goal) -> bool:
    """Read each fold of the target as a source's fold that it refines, and have Z3 show the rest.

    Sound because a less poisonous operand never makes a result worse. The source's choices may
    follow the target's, since `commit` shows that all goals together make each of them once.
    """
    left, proof = goal.reduction, goal.comparison.proof
    purpose = "an element refines the source's"
    if left.unpaired or not goal.facts.proves(left.claim, purpose, proof.effort):
        return False
    commit(proof, left.picks, goal.facts, goal.terms)
    return True


def equal_parts(goal: Goal) -> bool:
    """Where two floats differ only deep inside, have Z3 show that just those parts are equal.

    Sound because a term may stand for one that is equal to it. That spares Z3 the arithmetic
    around them, which is the same on both sides.
    """
    left, proof = goal.reduction, goal.comparison.proof
    wholes = [x.args for x in subterms([left.claim], lambda x: x.sort is BOOL) if x.kind == "same"]
    parts = dict(pair for whole in wholes if (pair := _difference(*whole)) != whole)
    if left.unpaired or not 0 < len(parts) <= _MOST_PARTS or outer_folds([left.claim]):
        return False
    reads_bits = any(x.kind == "to_bits" for x in subterms([left.claim]))
    equal = (a.eq(b) & same_nan(a, b) if reads_bits else a.eq(b) for a, b in parts.items())
    if not all(goal.facts.proves(each, "parts are equal", proof.effort) for each in equal):
        return False
    if not goal.facts.proves(
        replace_terms([left.claim], parts)[0], "the rest refines", proof.effort
    ):
        return False
    commit(proof, left.picks, goal.facts, goal.terms)
    return True


def cases_on_choices(goal: Goal) -> bool:
    """Where a test decides which choice of the target matters, prove the goal for both outcomes.

    Sound as any split into cases is. The source may then follow another choice in each, and
    `commit` shows that the two picks never apply together.
    """
    return not goal.reduction.unpaired and _by_cases(goal, _test_between_choices(goal.targets))


def drop_empty_folds(goal: Goal) -> bool:
    """A fold with no point is its starting value.

    Sound because Z3 shows that no guard of it holds under the goal's facts.
    """
    empty = dict(_empty_folds(goal.terms, goal.facts)) if goal.reduction.unpaired else {}
    if empty:
        ours, theirs = (tuple(replace_terms(side, empty)) for side in (goal.sources, goal.targets))
        goal.comparison.require(ours, theirs, goal.facts, goal.peels)
    return bool(empty)


def drop_unused_states(goal: Goal) -> bool:
    """A fold need not keep a state that none of its used results depends on.

    Sound because the other states take the same steps under the same guards without it.
    """
    smaller = dict(_projections(goal.terms)) if goal.reduction.unpaired else {}
    if not smaller:
        return False
    ours, theirs = (tuple(replace_terms(side, smaller)) for side in (goal.sources, goal.targets))
    return _retry(replace(goal, sources=ours, targets=theirs), [])


def regroup_a_short_sum(goal: Goal) -> bool:
    """A source's float reduction of a few terms may be the tree that the target spells out.

    Sound because the tree has each term once, besides neutral elements, and the op commits to it.
    It has no flags, so it is poison just if one of its terms is.
    """
    proof = goal.comparison.proof
    for node in fold_nodes(goal.sources):
        fold = Fold.of(node)
        kind = may_regroup(proof, fold.states, fold.pieces)
        if not kind or (terms := _float_terms(fold)) is None:
            continue
        values = [elements.value_of(term) for term in terms]
        candidates = (term for term in subterms(goal.targets) if term.kind == kind)
        if (tree := regrouping_among(candidates, kind, values, frozenset())) is None:
            continue
        [result], poison = fold.results(), any_of(map(elements.poison_of, terms))
        chosen = elements.pack(elements.type_of(result), tree, poison)
        sources = tuple(replace_terms(goal.sources, {result: chosen}))
        if _retry(replace(goal, sources=sources), [Pick.giving(fold.pieces[0].choices[0], tree)]):
            proof.assumptions.add(REGROUPING)
            return True
    return False


def peel_the_source(goal: Goal) -> bool:
    """Where the target leaves out points, take the first or last step out of a source's fold.

    Sound because Z3 shows that no point lies beyond that one, and the step keeps its guard, so an
    empty fold takes none. A fold with no order may take that one, and commits to it.
    """
    unpaired = goal.reduction.unpaired
    if goal.peels >= _MOST_PEELED or not unpaired or not isinstance(unpaired[0], Uncovered):
        return False
    for node in fold_nodes(goal.sources):
        for end, results in _peelings(Fold.of(node), goal.facts):
            new = dict(zip(Fold.of(node).results(), results, strict=True))
            peeled = tuple(replace_terms(goal.sources, new))
            if _retry(
                replace(goal, sources=peeled, peels=goal.peels + 1), _fixed_orders([node], end)
            ):
                return True
    return False


def merge_as_a_fold(goal: Goal) -> bool:
    """Read `g(init, fold(...))` as a fold of one step from `init`, which `FoldMatch` can merge.

    Sound because a fold of one unguarded step is that step, at its starting value.
    """
    applies = goal.reduction.unpaired and not goal.peels
    pairs = _merges_as_folds(goal.sources, goal.targets) if applies else ()
    return any(_retry(replace(goal, sources=a, targets=b, peels=1), []) for a, b in pairs)


def write_out_short_folds(goal: Goal) -> bool:
    """A fold of a few points is its steps, one within the next.

    Sound because a target's fold is written out only if it has one order. Row-major is one of
    the orders of a source's, which commits to it.
    """
    comparison, sources, targets = goal.comparison, goal.sources, goal.targets
    if comparison.listings >= comparison.match.most_listings:
        return False
    kept = set(fold_nodes(sources)) & set(fold_nodes(targets))
    kept.update(x for x in fold_nodes(targets) if not comparison.match.may_list(Fold.of(x)))
    ours = tuple(replace_terms(sources, dict(_listings(sources, kept, True, goal.facts))))
    theirs = tuple(replace_terms(targets, dict(_listings(targets, kept, False, goal.facts))))
    if (ours, theirs) == (sources, targets):
        return False
    picks = _fixed_orders(set(fold_nodes(sources)) - set(fold_nodes(ours)), _LISTED)
    comparison.listings += 1
    try:
        return _retry(replace(goal, sources=ours, targets=theirs, peels=_MOST_PEELED), picks)
    finally:
        comparison.listings -= 1


RULES: tuple[Rule, ...] = (
    same_term,
    cases_on_indices,
    ask_the_solver,
    equal_parts,
    cases_on_choices,
    drop_empty_folds,
    drop_unused_states,
    regroup_a_short_sum,
    peel_the_source,
    merge_as_a_fold,
    write_out_short_folds,
)


def _difference(a: Term, b: Term) -> tuple[Term, Term]:
    """The parts of two floats outside which they are built alike, as far as is easy to see."""
    ours, theirs = [x for x in a.args if x not in b.args], [x for x in b.args if x not in a.args]
    is_alike = (a.kind, a.data, len(ours), len(theirs)) == (b.kind, b.data, 1, 1)
    if is_alike and isinstance(ours[0].sort, FloatType) and ours[0].sort == theirs[0].sort:
        return _difference(ours[0], theirs[0])
    return a, b


def _by_cases(goal: Goal, test: Term | None) -> bool:
    if test is None:
        return False
    count = len(goal.sources)
    for case, literal in ((test, TRUE), (~test, FALSE)):
        terms = tuple(replace_terms(goal.terms, {test: literal}))
        goal.comparison.require(terms[:count], terms[count:], goal.facts.given(case))
    return True


def _retry(goal: Goal, picks: list[Pick]) -> bool:
    """Whether `goal` can be proved, with the source's order fixed by `picks` for all other uses."""
    proof = goal.comparison.proof

    def step() -> None:
        before = dict(proof.picks)
        goal.comparison.require(goal.sources, goal.targets, goal.facts, goal.peels)
        # A pick for the rest of a fold already says which points it leaves out.
        sites = {site for site, made in proof.picks.items() if made is not before.get(site)}
        alone = [x for x in picks if x.label == _LISTED or site_of(x.choice) not in sites]
        commit(proof, alone, goal.facts, goal.terms)

    return goal.comparison.retry(step)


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


def _fixed_orders(folds: Iterable[Term], how: str) -> list[Pick]:
    pieces = [piece for node in in_order(folds) for piece in Fold.of(node).pieces]
    return [Pick(piece.choices[0], how) for piece in pieces if piece.free and piece.choices]


def _empty_folds(terms: Sequence[Term], facts: Facts) -> Iterator[tuple[Term, Term]]:
    """Each result of a fold that takes no step here, and what it starts from."""
    for node in fold_nodes(terms):
        fold = renamed(Fold.of(node))
        if all(facts.holds(~piece.guard, "a piece is empty") for piece in fold.pieces):
            yield from zip(Fold.of(node).results(), fold.initial, strict=True)


def _projections(terms: Sequence[Term]) -> Iterator[tuple[Term, Term]]:
    """The results of each fold that has states to spare, and the same from a fold without those."""
    used = outer_folds(terms)
    for node in fold_nodes(terms):
        fold, results = Fold.of(node), Fold.of(node).results()
        kept = [at for at, result in enumerate(results) if result in used]
        for at in kept:
            read = [t for p in fold.pieces for t in (p.steps[at], p.guard, *p.time, *p.choices)]
            kept += [
                other
                for other, state in enumerate(fold.states)
                if other not in kept and any(state in term.free for term in read)
            ]
        if len(kept) < len(results):
            part = partial(_at_positions, sorted(kept))
            pieces = tuple(replace(piece, steps=part(piece.steps)) for piece in fold.pieces)
            smaller = Fold(part(fold.states), part(fold.initial), pieces)
            yield from zip(part(results), smaller.results(), strict=True)


def _at_positions(positions: Sequence[int], terms: Elements) -> Elements:
    return tuple(terms[at] for at in positions)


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


def _float_terms(fold: Fold) -> list[Term] | None:
    """The start and the terms of one op's sum or product, if they are few and surely there."""
    [state], (piece, *others) = fold.states, fold.pieces
    ranges = [range(name.low, name.high + 1) for name in piece.variables]
    step, [combined] = FloatStep.of(piece.steps[0], state), piece.steps
    if others or not piece.choices or not step or step.flags or combined.kind != "combine":
        return None
    if math.prod(each.stop - each.start for each in ranges) > _MOST_REGROUPED:
        return None
    terms = [fold.initial[0]]
    for point in itertools.product(*ranges):
        at = Substitution(dict(zip(piece.variables, map(integer, point), strict=True)))
        if not (guard := at(piece.guard)).is_literal:
            return None
        terms += [at(combined.args[1])] * (guard is TRUE)
    return terms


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


def _listings(
    terms: Elements, kept: set[Term], is_source: bool, facts: Facts
) -> Iterator[tuple[Term, Term]]:
    """Each result of a short fold, and the same as nested steps. A target's must have one order."""
    for node in fold_nodes(terms):
        fold = renamed(Fold.of(node))
        if node in kept or len(fold.pieces) != 1:
            continue
        [piece] = fold.pieces
        if len(piece.variables) == 1 and not piece.declared:
            only = eliminate(piece, facts)
            piece = piece if only.variables else only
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
