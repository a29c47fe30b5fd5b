"""When one fold refines another: same points, refining steps, and an allowed order."""

import operator
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import combinations, product

from mlir_encodings.assumptions import ANY_ORDER, REGROUPING
from mlir_encodings.ir.types import holds_floats
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine.choices import ORDER
from mlir_encodings.terms import FALSE, Term, any_of, fresh_variable, integer, ite, variable
from mlir_encodings.terms.choices import instance_of, kind_of, site_of
from mlir_encodings.terms.elements import type_of
from mlir_encodings.terms.folds import Fold, Piece
from mlir_encodings.terms.printing import show, show_domain
from mlir_encodings.terms.rewriting import Substitution, fresh_copy, outer_folds
from mlir_encodings.values.windows import same_index
from mlir_validator.checking.freedom.following import Pick
from mlir_validator.checking.prover import coordinates
from mlir_validator.checking.prover.elimination import uncoalesced
from mlir_validator.checking.prover.goals import Mismatch, Proof
from mlir_validator.checking.prover.lemmas import (
    Normaliser,
    commute,
    elsewhere,
    is_never_negative_zero,
    is_reassociable,
    may_regroup,
    then,
    with_plain_ties,
)
from mlir_validator.checking.prover.picks import commit
from mlir_validator.checking.prover.summaries import lexicographic
from mlir_validator.checking.symbolic.bounds import in_interval
from mlir_validator.checking.symbolic.chains import Chains, Elements, in_sequence
from mlir_validator.checking.symbolic.facts import Facts

Compare = Callable[[Elements, Elements, Facts], None]
Related = Callable[[Piece, Piece], Term]
POINTS_PAIRED = 2
"""The progress of a mismatch that comes after that."""


class Uncovered(Mismatch):
    """The target leaves out points of the source. It may take those steps outside the fold."""


@dataclass
class Family:
    """Pieces of both sides that visit the same kind of point, all over the same variables."""

    sources: list[Piece]
    targets: list[Piece]


def _place(piece: Piece) -> str:
    return (
        f"'{piece.origin.name}' at line {piece.origin.location.line}" if piece.origin else "a step"
    )


class FoldMatch:
    """One fold refines another if both have the same points, and start, steps and order refine.

    Sound by induction over the points, since a less poisonous accumulator never makes a step worse.
    """

    most_listings = 4000
    """How many short folds a comparison may write out, one within another."""

    @staticmethod
    def may_list(target: Fold) -> bool:
        return True

    def __init__(
        self, proof: Proof, compare: Compare, facts: Facts, source: Fold, target: Fold
    ) -> None:
        self._proof, self._compare, self._facts = proof, compare, facts
        self._states = tuple(map(fresh_copy, source.states))
        self._source, self._target = (
            Chains(self._states).split(fold.results()) for fold in (source, target)
        )
        self._regrouped = may_regroup(proof, self._states, in_sequence(self._source[1]))

    def _pieces(self, is_source: bool, merging: bool) -> list[Piece]:
        side = Normaliser(self._proof, self._states, self._facts, is_source, self._regrouped)
        start, segments = self._source if is_source else self._target
        pieces = in_sequence(segments)
        side.ignores_zeros = not merging and is_never_negative_zero(
            self._states, start, pieces, self._facts
        )
        if len(pieces) > 1:
            pieces = [p for p in pieces if not self._facts.holds(~p.guard, "a piece is empty")]
        pieces = [side.without_idle_points(with_plain_ties(p, self._states)) for p in pieces]
        if merging:
            pieces = [side.without_idle_points(p) for piece in pieces for p in side.merged(piece)]
        return pieces

    def require(self) -> None:
        """Raise `Mismatch` unless the target's fold refines the source's."""
        # Partial results are merged on neither side, on the target's, or on the source's too.
        nested = [
            any(outer_folds(piece.steps) for segment in side[1] for piece in segment)
            for side in (self._source, self._target)
        ]
        plans = [(False, False)] * (nested[0] == nested[1])
        plans += [(False, True)] * nested[1] + [(True, nested[1])] * nested[0]
        failures = []
        for plan in plans:
            failure = self._proof.attempt(partial(self._require_merging, *plan))
            if failure is None:
                return
            failures.append(failure)
        raise max(failures, key=lambda failure: failure.progress)

    def _require_merging(self, merge_source: bool, merge_target: bool) -> None:
        sides = [self._pieces(True, merge_source), self._pieces(False, merge_target)]
        if (failure := self._proof.attempt(partial(self._require, *sides))) is None:
            return
        counts = [[len(piece.variables) for piece in side] for side in sides]
        is_alike = failure.progress < POINTS_PAIRED and counts[0] == counts[1]
        if is_alike and self._proof.attempt(partial(self._require_by_position, *sides)) is None:
            return
        # Two flattened ranges may hold the same points with their digits in another order.
        apart = [[uncoalesced(piece, self._facts) for piece in side] for side in sides]
        if any(map(operator.eq, apart, sides)) or self._proof.attempt(
            partial(self._require, *apart)
        ):
            raise failure

    def _require(self, sources: list[Piece], targets: list[Piece]) -> None:
        self._require_of(sources, partial(self._families, sources, targets))

    def _require_by_position(self, sources: list[Piece], targets: list[Piece]) -> None:
        """Loops that were left alone need no clue from what they read."""

        def family(ours: Piece, theirs: Piece) -> Family:
            placed = coordinates.placed(ours, theirs, theirs.variables, self._facts)
            if placed is None:
                raise self._misplaced(ours, theirs, theirs.variables)
            return Family([ours], [placed])

        self._require_of(sources, lambda: list(map(family, sources, targets)))

    def _require_of(self, sources: list[Piece], paired: Callable[[], list[Family]]) -> None:
        try:
            families = paired()
            for family in families:
                self._require_same_points(family)
        except Mismatch as mismatch:
            mismatch.focus += self._source[0]
            raise
        try:
            for family in families:
                self._require_steps(family)
            self._require_order(families)
            self._require_grouping(families)
            self._commit(sources, [piece for family in families for piece in family.targets])
            self._compare(self._source[0], self._target[0], self._facts)
        except Mismatch as mismatch:
            mismatch.progress += POINTS_PAIRED
            mismatch.focus += self._source[0]
            raise

    def _families(self, sources: Sequence[Piece], targets: Sequence[Piece]) -> list[Family]:
        groups: dict[object, tuple[list[Piece], list[Piece]]] = {}
        for piece in sources:
            groups.setdefault(coordinates.arrays_read(piece), ([], []))[0].append(piece)
        for piece in targets:
            key = next(iter(groups)) if len(groups) == 1 else coordinates.arrays_read(piece)
            if key not in groups:
                reason = f"the source has nothing like the steps of {_place(piece)}"
                raise Mismatch(reason, self._facts, piece.guard, piece.steps)
            groups[key][1].append(piece)
        families: list[Family] = []

        def by_reads() -> None:
            families[:] = [self._family(*group) for group in groups.values()]

        failure = self._proof.attempt(by_reads)
        if failure is None:
            return families
        if len(sources) != len(targets) or len(sources) == len(groups):
            raise failure
        return [
            self._family([ours], [theirs]) for ours, theirs in zip(sources, targets, strict=True)
        ]

    def _family(self, sources: list[Piece], targets: list[Piece]) -> Family:
        widest = max(sources, key=lambda piece: len(piece.variables))
        reference = self._reference(widest)
        if len(sources) > 1:
            reference = _widened(reference)
        others = [piece for piece in sources if piece is not widest]
        placed = [reference, *(p for piece in others for p in self._onto(reference, piece, True))]
        self._require_disjoint(placed, "the source")
        return Family(placed, [p for piece in targets for p in self._onto(reference, piece, False)])

    def _reference(self, piece: Piece) -> Piece:
        return coordinates.canonical(piece, self._facts)

    def _guesses(self, reference: Piece, piece: Piece) -> list[tuple[Term, ...]]:
        return coordinates.guesses(reference, piece)

    def _onto(self, reference: Piece, piece: Piece, is_source: bool) -> list[Piece]:
        """`piece` over the variables of `reference`. An unrolled step gives several pieces."""
        points = self._guesses(reference, piece)
        if len(points) > 1:
            first = points[0]
            points.sort(key=lambda point: [(a - b).low for a, b in zip(point, first, strict=True)])
            if not is_source and (pieces := self._unrolled(reference, piece, points)):
                return pieces
        for point in points:
            step = _at(reference, point).steps
            under = self._facts.given(piece.guard)
            if len(points) > 1 and self._fails(step, piece.steps, under):
                continue
            if (placed := coordinates.placed(reference, piece, point, self._facts)) is not None:
                return [placed]
        raise self._misplaced(reference, piece, points[0])

    def _fails(self, sources: Elements, targets: Elements, facts: Facts) -> bool:
        return self._proof.attempt(lambda: self._compare(sources, targets, facts)) is not None

    def _misplaced(self, reference: Piece, piece: Piece, point: Sequence[Term]) -> Mismatch:
        inside = _at(reference, point).guard
        for name, value in zip(reference.variables, point, strict=True):
            inside &= in_interval(value, name)
        if not self._facts.given(piece.guard).holds(inside, "a visited point is the source's"):
            reason = f"{_place(piece)} may visit a point that the source does not"
            return Mismatch(reason, self._facts, piece.guard & ~inside, piece.steps)
        second = elsewhere(piece)
        moved = Substitution(dict(zip(piece.variables, second.variables, strict=True)))
        twice = any_of(map(Term.ne, piece.variables, second.variables))
        for value in point:
            twice &= value.eq(moved(value))
        reason = f"{_place(piece)} was not shown to visit each point just once"
        return Mismatch(reason, self._facts, piece.guard & second.guard & twice, piece.steps)

    def _unrolled(
        self, reference: Piece, piece: Piece, points: Sequence[tuple[Term, ...]]
    ) -> list[Piece] | None:
        """The piece as several steps of the source, if its one step refines them in a row."""
        points = [point for point in points if _near(point, points[0])]
        steps = [_at(reference, point).steps for point in points]
        combined = self._states
        for step in steps:
            combined = then(self._states, combined, step)
        if len(points) < 2 or self._fails(combined, piece.steps, self._facts.given(piece.guard)):
            return None
        parts = [
            replace(
                piece, steps=step, time=(*piece.time, integer(n)), ordered=(*piece.ordered, True)
            )
            for n, step in enumerate(steps)
        ]
        placed = [
            coordinates.placed(reference, part, point, self._facts)
            for part, point in zip(parts, points, strict=True)
        ]
        return None if None in placed else [part for part in placed if part is not None]

    def _require_disjoint(self, pieces: Sequence[Piece], side: str) -> None:
        overlap = any_of(first.guard & second.guard for first, second in combinations(pieces, 2))
        if not self._facts.proves(~overlap, "pieces do not overlap"):
            raise Mismatch(f"{side} may visit a point twice", self._facts, overlap, pieces[0].steps)

    def _require_same_points(self, family: Family) -> None:
        self._require_disjoint(family.targets, "the target")
        ours, theirs = (any_of(p.guard for p in side) for side in (family.sources, family.targets))
        step = family.sources[0].steps
        if not self._facts.proves(theirs.implies(ours), "the target visits no other point"):
            reason = f"the target may visit a point that {_place(family.sources[0])} does not"
            raise Mismatch(reason, self._facts, theirs & ~ours, family.targets[0].steps)
        if not self._facts.proves(ours.implies(theirs), "the target visits every point"):
            reason = f"the target may leave out a point of {_place(family.sources[0])}"
            mismatch = Uncovered(reason, self._facts, ours & ~theirs, step)
            mismatch.progress = 1
            raise mismatch
        self._proof.note(
            lambda: f"both folds visit each point once: {show_domain(family.sources[0])}"
        )

    def _require_steps(self, family: Family) -> None:
        for ours in family.sources:
            for theirs in family.targets:
                both = ours.guard & theirs.guard
                if len(family.sources) > 1 and self._facts.holds(~both, "two pieces are apart"):
                    continue
                try:
                    self._compare(ours.steps, theirs.steps, self._facts.given(both))
                except Mismatch as mismatch:
                    mismatch.focus += ours.steps + theirs.steps
                    raise
        steps = family.sources[0].steps
        self._proof.note(lambda: f"each step refines the source's: {', '.join(map(show, steps))}")

    def _pairs(self, families: Sequence[Family]) -> Iterator[tuple[Family, Family]]:
        """Each two families, the second at a point of its own."""
        for first, second in product(families, families):
            apart = Substitution({name: fresh_copy(name) for name in second.sources[0].variables})
            sides = second.sources, second.targets
            yield first, Family(*([piece.map(apart) for piece in side] for side in sides))

    def _reordered(self, families: Sequence[Family], nominal: bool) -> Term:
        """When the target may swap two points that the source has in order.

        With `nominal`, any-order ops count as row-major on both sides.
        """
        swaps = []
        for first, second in self._pairs(families):
            ours = any_of(
                comes_before(a, b, self._fixed_in_source(a, nominal))
                for a, b in product(first.sources, second.sources)
            )
            theirs = any_of(
                comes_before(a, b, [nominal or ordered for ordered in a.ordered])
                for a, b in product(first.targets, second.targets)
                if ours is not FALSE
            )
            swaps.append(ours & ~theirs)
        return any_of(swaps)

    def _fixed_in_source(self, piece: Piece, nominal: bool) -> list[bool]:
        """The source is free only within one op. Elsewhere row-major is a choice it may make."""
        return [nominal or at < len(piece.time) - piece.free for at in range(len(piece.time))]

    def _in_two_reductions(self, families: Sequence[Family], related: Related) -> Term:
        """When two points that are `related` in the target are terms of different source ops."""
        cases = []
        for first, second in self._pairs(families):
            pairs = product(first.targets, second.targets)
            if (theirs := any_of(a.guard & b.guard & related(a, b) for a, b in pairs)) is not FALSE:
                pairs = product(first.sources, second.sources)
                cases.append(theirs & any_of(a.guard & b.guard & ~_one_run(a, b) for a, b in pairs))
        return any_of(cases)

    def _require_order(self, families: Sequence[Family]) -> None:
        proof, facts = self._proof, self._facts
        sources = [piece for family in families for piece in family.sources]
        targets = [piece for family in families for piece in family.targets]
        swapped = self._reordered(families, nominal=False)
        if facts.proves(~swapped, "the order is one that the source allows"):
            floats = any(holds_floats(type_of(state)) for state in self._states)
            free = any(piece.free for piece in sources)
            if free and floats and not facts.proves(~self._reordered(families, True), "same order"):
                proof.assumptions.add(REGROUPING if self._regrouped else ANY_ORDER)
                proof.note(lambda: "the target's order is not row-major, which the source allows")
            else:
                proof.note(lambda: "the target's order is one that the source allows")
        elif self._regrouped and self._within_licence(families, sources):
            proof.assumptions.add(REGROUPING)
            proof.note(lambda: "the target reorders the terms of a float reduction")
        elif any(commute(proof, self._states, side, facts) for side in (targets, sources)):
            proof.note(lambda: "lemma: f(f(acc, x), y) = f(f(acc, y), x), so the order is free")
        else:
            reason = f"the target may visit the points of {_place(sources[0])} in another order"
            steps = [step for piece in sources for step in piece.steps]
            raise Mismatch(reason, facts, swapped, steps)

    def _within_licence(self, families: Sequence[Family], sources: Sequence[Piece]) -> bool:
        """Without `reassoc`, terms may change places only within one reduction."""
        if is_reassociable(self._proof, self._states, sources):
            return True
        crossings = []
        for first, second in self._pairs(families):
            pairs = product(first.sources, second.sources)
            ours = any_of(
                comes_before(a, b, [True] * len(a.time)) & ~_one_run(a, b) for a, b in pairs
            )
            pairs = product(first.targets, second.targets)
            crossings.append(ours & ~any_of(comes_before(a, b, a.ordered) for a, b in pairs))
        return self._facts.proves(~any_of(crossings), "reductions keep their order")

    def _require_grouping(self, families: Sequence[Family]) -> None:
        """Terms that the target may add to one another must be terms of one reduction."""
        sources = [piece for family in families for piece in family.sources]
        targets = [piece for family in families for piece in family.targets]
        trees = [piece for piece in targets if piece.is_tree]
        if not trees and all(piece.merged is None for piece in targets):
            return
        if is_reassociable(self._proof, self._states, sources):
            return
        steps = [step for piece in sources for step in piece.steps]
        if trees and not (self._regrouped or all(piece.is_tree for piece in sources)):
            reason = f"{_place(trees[0])} may group its terms in a way that the source does not"
            raise Mismatch(reason, self._facts, trees[0].guard, steps)
        if trees and not all(piece.is_tree for piece in sources):
            self._proof.assumptions.add(REGROUPING)
        mixed = self._in_two_reductions(families, _one_group)
        if not self._facts.proves(~mixed, "a partial result is part of one reduction"):
            reason = "the target may regroup the terms of two reductions together"
            raise Mismatch(reason, self._facts, mixed, steps)

    def _commit(self, sources: Sequence[Piece], targets: Sequence[Piece]) -> None:
        """The source's ops have taken the target's order and grouping, for every use of them."""
        if not any(piece.choices for piece in sources):
            return
        shapes, theirs, indices = list[object](), list[Term](), list[Term]()
        for piece in map(_with_common_names, targets):
            is_plain = all(piece.ordered) and piece.merged is None
            shapes.append((None if is_plain else piece.origin, piece.ordered, piece.merged))
            theirs += piece.choices
            indices += [*piece.time, ite(piece.guard, 1, 0)]
        picks = [
            Pick.following(choice, tuple(shapes), theirs, *indices)
            for piece in sources
            for choice in map(_at_any_point(piece), piece.choices)
        ]
        steps = [step for piece in sources for step in piece.steps]
        failure = self._proof.attempt(partial(commit, self._proof, picks, self._facts, steps))
        only_orders = not self._regrouped and all(kind_of(pick.choice) == ORDER for pick in picks)
        if failure and not (
            only_orders and commute(self._proof, self._states, sources, self._facts, True)
        ):
            raise failure


def _with_common_names(piece: Piece) -> Piece:
    """The piece over variables that are the same for each use of it."""
    names = [variable(f"point {n}", v.low, v.high) for n, v in enumerate(piece.variables)]
    return _at(piece, names)


def _at_any_point(piece: Piece) -> Substitution:
    return Substitution({name: fresh_copy(name) for name in piece.variables})


def _one_run(first: Piece, second: Piece) -> Term:
    """Whether two points of the source belong to one run of one reduction."""
    if not (first.declared and second.declared and first.choices and second.choices):
        return FALSE
    ours, theirs = first.choices[0], second.choices[0]
    if site_of(ours) is not site_of(theirs) or len(ours.args) != len(theirs.args):
        return FALSE
    return same_index(instance_of(ours), instance_of(theirs))


def _one_group(first: Piece, second: Piece) -> Term:
    """Whether the target may combine two points before either meets the accumulator."""
    if first.merged is not None and first.merged == second.merged:
        return same_index(first.time[: first.merged], second.time[: first.merged])
    return _one_run(first, second) if first.is_tree and second.is_tree else FALSE


def _at(piece: Piece, point: Sequence[Term]) -> Piece:
    return piece.map(Substitution(dict(zip(piece.variables, point, strict=True))))


def _near(first: Sequence[Term], second: Sequence[Term]) -> bool:
    return all((a - b).kind == "int" for a, b in zip(first, second, strict=True))


def _widened(piece: Piece) -> Piece:
    """The piece over variables with room for the other pieces of its range."""
    names = tuple(fresh_variable("k", -(2**63), 2**63) for _ in piece.variables)
    wide = _at(piece, names)
    for name, old in zip(names, piece.variables, strict=True):
        wide = replace(wide, guard=wide.guard & in_interval(name, old))
    return replace(wide, variables=names)


def comes_before(first: Piece, second: Piece, counts: Sequence[bool]) -> Term:
    return first.guard & second.guard & lexicographic(first.time, second.time, counts)
