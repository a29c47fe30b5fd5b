"""Taking nested folds and choices apart into one sequence of pieces, and putting them together."""

from collections.abc import Sequence
from dataclasses import replace

from mlir_encodings.terms import FALSE, TRUE, Term, integer, ite
from mlir_encodings.terms.folds import Fold, Piece
from mlir_encodings.terms.rewriting import Substitution, renamed

Elements = tuple[Term, ...]
Segment = tuple[Piece, ...]
"""Pieces that may interleave. Segments run one after the other."""


def _guarded(segments: Sequence[Segment], condition: Term) -> list[Segment]:
    return [tuple(replace(p, guard=p.guard & condition) for p in segment) for segment in segments]


class Chains:
    """Reads tuples of elements as sequences of steps over `states`."""

    def __init__(self, states: Elements) -> None:
        self.states = states
        self._done: dict[Elements, tuple[Elements, list[Segment]]] = {}

    def _branches(self, terms: Elements) -> tuple[Term, Elements, Elements] | None:
        condition = next((term.args[0] for term in terms if term.kind == "ite"), None)
        if condition is None or not condition.free.isdisjoint(self.states):
            return None
        then, otherwise = (
            tuple(t.args[side] if t.kind == "ite" and t.args[0] is condition else t for t in terms)
            for side in (1, 2)
        )
        return condition, then, otherwise

    def split(self, terms: Elements) -> tuple[Elements, list[Segment]]:
        """A start, and the folds that lead from it to `terms`."""
        if terms not in self._done:
            self._done[terms] = self._split(terms)
        return self._done[terms]

    def _split(self, terms: Elements) -> tuple[Elements, list[Segment]]:
        if terms[0].kind == "result" and terms == Fold.of(terms[0]).results():
            fold = Fold.of(terms[0])
            inside = [term for piece in fold.pieces for term in piece.terms]
            # Inside a fold, `states` means their value before it, which a flat sequence loses.
            if all(term.free.isdisjoint(self.states) for term in inside):
                start, segments = self.split(fold.initial)
                return start, [*segments, renamed(fold, self.states).pieces]
        if (branches := self._branches(terms)) is not None:
            condition = branches[0]
            (first, ours), (second, theirs) = self.split(branches[1]), self.split(branches[2])
            shared = 0
            while shared < min(len(ours), len(theirs)) and ours[shared] is theirs[shared]:
                shared += 1
            start = tuple(ite(condition, a, b) for a, b in zip(first, second, strict=True))
            after = _guarded(ours[shared:], condition) + _guarded(theirs[shared:], ~condition)
            return start, ours[:shared] + after
        return terms, []

    def steps(self, terms: Elements) -> list[Segment]:
        """The sequence that leads from the states themselves to `terms`."""
        start, segments = self.split(terms)
        return self._plain_steps(start) + segments

    def _plain_steps(self, terms: Elements) -> list[Segment]:
        if terms == self.states:
            return []
        if (branches := self._branches(terms)) is None:
            return [(Piece((), TRUE, terms, (), ()),)]
        condition, then, otherwise = branches
        first, second = self._plain_steps(then), self._plain_steps(otherwise)
        return _guarded(first, condition) + _guarded(second, ~condition)


def in_sequence(segments: Sequence[Segment]) -> list[Piece]:
    """All pieces, with times that keep the segments in order."""
    if len(segments) == 1:
        return list(segments[0])
    return [p.after([integer(n)], [True]) for n, segment in enumerate(segments) for p in segment]


def assemble(states: Elements, initial: Elements, segments: Sequence[Segment]) -> Elements:
    """The inverse of `Chains.steps`, starting from `initial`."""
    held = initial
    for segment in segments:
        pieces = tuple(piece for piece in segment if piece.guard is not FALSE)
        if len(pieces) == 1 and not pieces[0].variables and not pieces[0].declared:
            take = Substitution(dict(zip(states, held, strict=True)))
            pairs = zip(pieces[0].steps, held, strict=True)
            held = tuple(ite(pieces[0].guard, take(step), old) for step, old in pairs)
        elif pieces:
            held = renamed(Fold(states, held, pieces)).results()
    return held
