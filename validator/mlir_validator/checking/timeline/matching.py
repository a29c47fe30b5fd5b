"""Pairing the steps of two folds over a timeline, which need not read anything to go by.

Everything here is a guess, which `FoldMatch` then has to confirm.
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from mlir_encodings.terms import ZERO, Term, integer, maximum, minimum
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.folds import Piece
from mlir_encodings.terms.rewriting import subterms
from mlir_encodings.values.windows import Index, delinearize
from mlir_validator.checking.overlap.history import EVENT, HistoryMatch
from mlir_validator.checking.prover import coordinates
from mlir_validator.checking.prover.matching import POINTS_PAIRED, Family
from mlir_validator.checking.symbolic.bounds import Lattice, atoms, ends

Guess = Callable[[Piece, Piece, int], list[Index]]
"""Where a piece's step may start in a reference, if it takes that many of its steps."""

_MOST_PARTS = 4


def _by_reads(reference: Piece, piece: Piece, steps: int) -> list[Index]:
    return coordinates.guesses(reference, piece)


def _by_values(reference: Piece, piece: Piece, steps: int) -> list[Index]:
    """The innermost loops count as the reference's do, as after peeling or tiling."""
    spare = len(piece.variables) - len(reference.variables)
    return [piece.variables[spare:]] if spare >= 0 else []


def _by_count(reference: Piece, piece: Piece, steps: int) -> list[Index]:
    """As many steps have come before in both, as after coalescing or normalising."""
    count, after = ZERO, integer(steps)
    for name, (start, step, trips) in reversed([*zip(piece.variables, _spans(piece), strict=True)]):
        count += (name - start) // step * after
        after *= trips
    spans = _spans(reference)
    digits = delinearize(count, [trips for _, _, trips in spans])
    return [tuple(start + n * step for n, (start, step, _) in zip(digits, spans, strict=True))]


def _spans(piece: Piece) -> list[tuple[Term, Term, Term]]:
    """Each variable's first value, its step, and the most trips that it takes."""
    known, spans = atoms(piece.guard), []
    for name in piece.variables:
        first, last = (
            [end for end in side if end.free.isdisjoint(piece.variables)] or [name]
            for side in ends(name, known)
        )
        start, step = maximum(*first), Lattice.of(name, known).step
        spans.append((start, step, (minimum(*last) - start) // step + 1))
    return spans


def _outermost_first(piece: Piece) -> Piece:
    def depth(name: Term) -> int:
        return max((at for at, part in enumerate(piece.time) if name in part.free), default=0)

    return replace(piece, variables=tuple(sorted(piece.variables, key=depth)))


class TimelineMatch(HistoryMatch):
    """Tries each way to guess in turn, until one pairs all the points."""

    _guess: Guess

    def _require(self, sources: list[Piece], targets: list[Piece]) -> None:
        failures = []
        for self._guess in (_by_reads, _by_values, _by_count):
            failure = self._proof.attempt(partial(super()._require, sources, targets))
            if failure is None:
                return
            failures.append(failure)
            if failure.progress >= POINTS_PAIRED:
                break
        raise max(failures, key=lambda failure: failure.progress)

    def _reference(self, piece: Piece) -> Piece:
        return piece if self._guess is _by_values else super()._reference(piece)

    def _length(self, piece: Piece) -> int:
        """How many events and inner loops one step has."""
        return sum(
            term.kind == "fold" or (term.kind == "read" and name_of(term.args[0]).startswith(EVENT))
            for term in subterms(piece.steps)
            if not term.free.isdisjoint(self._states)
        )

    def _guesses(self, reference: Piece, piece: Piece) -> list[Index]:
        """An unrolled step starts at one point, and goes on with those after it."""
        steps = max(self._length(piece) // max(self._length(reference), 1), 1)
        ours, theirs = _outermost_first(reference), _outermost_first(piece)
        points = self._guess(ours, theirs, steps) or _by_reads(ours, theirs, steps)
        if steps > 1 and ours.variables:
            *outer, last = points[0]
            stride = Lattice.of(ours.variables[-1], atoms(ours.guard)).step
            points = [(*outer, last + stride * n) for n in range(steps)]
        places = [ours.variables.index(name) for name in reference.variables]
        return [tuple(point[at] for at in places) for point in points]

    def _families(self, sources: Sequence[Piece], targets: Sequence[Piece]) -> list[Family]:
        """Loops that follow one another often look alike, so first take them as they come."""
        families, rest = list[Family](), list(targets)

        def take(source: Piece, count: int) -> None:
            family = self._family([source], rest[:count])
            self._require_same_points(family)
            families.append(family)
            del rest[:count]

        def takes_some(source: Piece) -> bool:
            counts = range(1, min(len(rest), _MOST_PARTS) + 1)
            return any(self._proof.attempt(partial(take, source, n)) is None for n in counts)

        if len(sources) > 1 and all(map(takes_some, sources)) and not rest:
            return families
        return super()._families(sources, targets)
