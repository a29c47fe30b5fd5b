"""What the solver is asked about a combiner. No op is known here by name."""

from collections.abc import Sequence
from dataclasses import replace

from mlir_encodings.assumptions import REGROUPING
from mlir_encodings.terms import FALSE, TRUE, Term, all_of, any_of, elements
from mlir_encodings.terms.elements import poison_of, value_of
from mlir_encodings.terms.floats import literal_value
from mlir_encodings.terms.folds import Piece
from mlir_encodings.terms.printing import show
from mlir_encodings.terms.rewriting import (
    Substitution,
    fresh_copy,
    outer_folds,
    replace_terms,
    substitute,
    subterms,
)
from mlir_encodings.values.windows import same_index
from mlir_validator.checking.freedom.following import choices_in
from mlir_validator.checking.freedom.regrouping import FloatStep, is_neutral
from mlir_validator.checking.obligations.refinement import all_refine, refines, with_merged_ties
from mlir_validator.checking.prover.goals import Mismatch, Proof
from mlir_validator.checking.prover.pruning import Pruner
from mlir_validator.checking.solving.solver import reads_data
from mlir_validator.checking.symbolic.chains import Chains, Elements, in_sequence
from mlir_validator.checking.symbolic.facts import Facts

_MOST_IDLE_TESTS = 6


def elsewhere(piece: Piece) -> Piece:
    """The piece at a second point."""
    names = tuple(map(fresh_copy, piece.variables))
    moved = piece.map(Substitution(dict(zip(piece.variables, names, strict=True))))
    return replace(moved, variables=names)


def then(states: Elements, first: Elements, second: Elements) -> Elements:
    return tuple(map(Substitution(dict(zip(states, first, strict=True))), second))


def with_plain_ties(piece: Piece, states: Elements) -> Piece:
    steps, choices = with_merged_ties(piece.steps, states)
    return replace(piece, steps=tuple(steps), choices=(*piece.choices, *choices))


def may_regroup(proof: Proof, states: Elements, pieces: Sequence[Piece]) -> str | None:
    """The kind of float op, if the source's `pieces` are one sum or product, free to regroup."""
    steps = [FloatStep.of(piece.steps[0], states[0]) for piece in pieces if len(states) == 1]
    kinds = {step.kind if step else None for step in steps}
    allowed = all(
        step
        and (
            {"reassoc", "nsz"} <= step.flags
            or (piece.declared and not proof.semantics.strict_float)
        )
        for piece, step in zip(pieces, steps, strict=False)
    )
    return kinds.pop() if len(kinds) == 1 and allowed else None


def is_never_negative_zero(
    states: Elements, start: Elements, pieces: Sequence[Piece], facts: Facts
) -> bool:
    """Whether it is a plain sum from `0.0`. A sum of two floats is `-0.0` only if both are."""
    heads = subterms(start, lambda term: term.kind in ("ite", "pack"))
    if len(states) != 1 or not any(term.kind == "float" for term in heads):
        return False
    steps = (FloatStep.of(piece.steps[0], states[0]) for piece in pieces)
    firsts = (value_of(Pruner(facts.given(piece.guard))(start[0])) for piece in pieces)
    return all(step and step.kind == "fadd" and not step.flags for step in steps) and all(
        first.kind == "float" and repr(literal_value(first)) == "0.0" for first in firsts
    )


def is_reassociable(proof: Proof, states: Elements, pieces: Sequence[Piece]) -> bool:
    """Whether their own flags let `pieces` be regrouped, with no help from a reduction."""
    return may_regroup(proof, states, [replace(p, declared=False) for p in pieces]) is not None


def commute(
    proof: Proof, states: Elements, pieces: Sequence[Piece], facts: Facts, values_only: bool = False
) -> bool:
    """Whether any two steps may be swapped: f(f(a, x), y) == f(f(a, y), x)."""
    for position, first in enumerate(pieces):
        for second in map(elsewhere, pieces[position:]):
            one_way = then(states, first.steps, second.steps)
            other_way = then(states, second.steps, first.steps)
            if values_only:
                claim = same_index([*map(value_of, one_way)], [*map(value_of, other_way)])
            else:
                claim = all_refine(one_way, other_way) & all_refine(other_way, one_way)
            under = facts.given(first.guard & second.guard)
            if not under.proves(claim, "two steps commute", proof.effort):
                return False
    return True


class Normaliser:
    """Rewrites the pieces of one side into ones that say the same, or in the target's case less."""

    def __init__(
        self, proof: Proof, states: Elements, facts: Facts, is_source: bool, regrouped: str | None
    ) -> None:
        self._proof, self._states, self._facts = proof, states, facts
        self._is_source, self._regrouped = is_source, regrouped
        self.ignores_zeros = False
        """Whether the fold is a sum that is never `-0.0`, so that adding a zero changes nothing."""

    def _replaces(self, old: Elements, new: Elements, facts: Facts, lemma: str) -> bool:
        """Whether `new` may stand for `old`: a source may only get better, a target worse."""
        claim = all_refine(old, new) if self._is_source else all_refine(new, old)
        return facts.proves(claim, lemma, self._proof.effort)

    def _does_nothing(self, steps: Elements, facts: Facts) -> bool:
        if steps == self._states:
            return True
        kind = "fadd" if self.ignores_zeros else self._regrouped
        step = FloatStep.of(steps[0], self._states[0]) if kind else None
        if step and step.kind == kind and is_neutral(step.kind, step.term):
            inherited = poison_of(steps[0]).eq(poison_of(self._states[0]))
            plain = not step.flags and facts.holds(inherited, "a padded step makes no poison")
            self._proof.assumptions.update([REGROUPING] * (plain and not self.ignores_zeros))
            return plain
        same = all_refine(self._states, steps) & all_refine(steps, self._states)
        return not outer_folds(steps) and facts.holds(same, "a padded step does nothing")

    def without_idle_points(self, piece: Piece) -> Piece:
        """The piece, less the points at which padding or a mask makes its step do nothing."""
        piece = replace(
            piece, steps=tuple(map(Pruner(self._facts.given(piece.guard)), piece.steps))
        )
        choices = subterms(piece.steps, lambda term: term.kind != "result")
        tests = dict.fromkeys(term.args[0] for term in choices if term.kind == "ite")
        moving = [t for t in tests if not reads_data(t) and not t.free.isdisjoint(piece.variables)]
        for test in moving[:_MOST_IDLE_TESTS]:
            for idle in (~test, test):
                under = self._facts.given(piece.guard & idle)
                if self._does_nothing(tuple(map(Pruner(under), piece.steps)), under):
                    self._proof.note(lambda at=idle: f"the step does nothing where {show(at)}")  # type: ignore[misc]
                    return self.without_idle_points(replace(piece, guard=piece.guard & ~idle))
        return piece

    def merged(self, piece: Piece) -> list[Piece]:
        """The piece with its partial reductions folded straight into the accumulator.

        With g(a, e) = a and g(a, f(b, x)) = f(g(a, b), x), merging a partial result that f built
        from e is the same as running its steps on the accumulator.
        """
        partials = outer_folds(piece.steps)
        if len(self._states) != 1 or len(partials) != 1:
            return [piece]
        [state], [partial] = self._states, partials
        if partial.sort != state.sort or state in partial.free:
            return [piece]
        held = elements.state(elements.type_of(state), "partial")
        [merge] = replace_terms(piece.steps, {partial: held})
        (neutral,), segments = Chains((held,)).split((partial,))
        inner = [with_plain_ties(part, (held,)) for part in in_sequence(segments)]
        facts = self._facts.given(piece.guard)
        neutral = Pruner(facts)(neutral)
        if (
            not inner
            or outer_folds([neutral])
            or any(t.kind == "open" for t in (merge, *(p.steps[0] for p in inner)))
        ):
            return [piece]
        if not (rounds := self._regroups(merge, held, neutral, inner)):
            self._require_lemmas(merge, held, neutral, inner, facts)
        merged = len(piece.time) if rounds and piece.merged is None else piece.merged
        choices = (*piece.choices, *choices_in([merge, neutral]))
        onto_state = Substitution({held: state})
        flat = [
            replace(
                part.map(onto_state).after(piece.time, piece.ordered),
                variables=piece.variables + part.variables,
                guard=piece.guard & part.guard,
                choices=(*part.choices, *choices),
                is_tree=piece.is_tree or part.is_tree,
                merged=merged,
            )
            for part in inner
        ]
        return [part for whole in flat for part in self._merged_if_possible(whole)]

    def _merged_if_possible(self, piece: Piece) -> list[Piece]:
        found = [piece]

        def merge() -> None:
            found[:] = self.merged(piece)

        self._proof.attempt(merge)
        return found

    def _regroups(self, merge: Term, held: Term, neutral: Term, inner: Sequence[Piece]) -> bool:
        """Whether the licence for floats covers the merge, which then needs no lemma."""
        [state], kind = self._states, self._regrouped
        outer, steps = FloatStep.of(merge, state), [FloatStep.of(p.steps[0], held) for p in inner]
        if outer is None or outer.kind != kind or outer.term is not value_of(held):
            return False
        # A reduction's licence does not reach into what computes its terms.
        if self._is_source and not (
            "reassoc" in outer.flags and is_reassociable(self._proof, (held,), inner)
        ):
            return False
        if not is_neutral(outer.kind, value_of(neutral)) or poison_of(neutral) is not FALSE:
            return False
        for piece, step in zip(inner, steps, strict=True):
            if step is None or step.kind != kind or not outer.flags <= step.flags:
                return False
            # A merge that can make poison must be the very op that the partials use.
            term = elements.pack(elements.type_of(held), step.term, FALSE)
            same_op = substitute(merge, {held: term, state: held})
            plain = poison_of(merge) is poison_of(state) | poison_of(held)
            claim = poison_of(same_op).implies(poison_of(piece.steps[0]))
            if not plain and not self._facts.holds(claim, "a merge has the partials' flags"):
                return False
        self._proof.assumptions.add(REGROUPING)
        self._proof.note(lambda: "the partial results regroup the terms of a float reduction")
        return True

    def _require_lemmas(
        self, merge: Term, held: Term, neutral: Term, inner: Sequence[Piece], facts: Facts
    ) -> None:
        [state] = self._states
        start = substitute(merge, {held: neutral})
        if not self._replaces((start,), (state,), facts, "the neutral element lemma"):
            reason = f"the partial results start from {show(neutral)}, which is not neutral"
            raise Mismatch(reason, facts, ~refines(state, start))
        for piece in inner:
            merged_late = substitute(merge, {held: piece.steps[0]})
            merged_early = substitute(piece.steps[0], {held: merge})
            under = facts.given(piece.guard)
            if not self._replaces((merged_late,), (merged_early,), under, "the merge lemma"):
                # A partial result has to hold two terms before it can go wrong on its own.
                second = elsewhere(piece)
                distinct = any_of(map(Term.ne, piece.variables, second.variables))
                twice = all_of([second.guard, distinct]) if piece.variables else TRUE
                reason = "a partial result may differ, or be poison, where the running one is not"
                mismatch = Mismatch(reason, under, twice, (*piece.steps, *second.steps))
                mismatch.progress = 3
                raise mismatch
        self._proof.note(
            lambda: f"lemma: with g(acc, partial) = {show(merge)}, g(acc, {show(neutral)}) = acc"
        )
        self._proof.note(
            lambda: (
                f"lemma: with f(partial) = {show(inner[0].steps[0])}, "
                "g(acc, f(partial)) = f(g(acc, partial)), poison included"
            )
        )
