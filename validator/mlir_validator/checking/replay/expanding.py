"""Running a fold point by point."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby

from mlir_encodings.terms import Term, integer, ite
from mlir_encodings.terms.evaluation import Evaluator
from mlir_encodings.terms.folds import Fold, Piece
from mlir_encodings.terms.rewriting import (
    Reader,
    Substitution,
    outer_folds,
    renamed,
    replace_terms,
    subterms,
)
from mlir_validator.checking.freedom.visits import Steps, Visits
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.symbolic.bounds import Lattice, atoms, ends

Resolve = Callable[[Visits], Sequence[Term]]
Readers = Mapping[Term, Reader] | None


def _points(piece: Piece, budget: Budget) -> Iterator[tuple[int, ...]]:
    """A superset of the points of a piece that has no unknown but its variables."""
    known, levels = atoms(piece.guard), []
    for depth, name in enumerate(piece.variables):
        visible = [atom for atom in known if atom.free.issubset(piece.variables[: depth + 1])]
        first, last = ends(name, visible)
        levels.append((len(first), Evaluator([*first, *last, Lattice.of(name, visible).step])))

    def extend(point: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
        if len(point) == len(levels):
            yield point
            return
        firsts, limits = levels[len(point)]
        *values, step = limits(dict(zip(piece.variables, point, strict=False)).__getitem__)
        span = range(max(values[:firsts]), min(values[firsts:]) + 1, max(step, 1))
        budget.spend(max(0, span.stop - span.start) // span.step)
        for value in span:
            yield from extend((*point, value))

    return extend(())


def _visits_of(
    piece: Piece, states: Steps, budget: Budget, readers: Readers
) -> Iterator[tuple[list[int], Piece, Steps]]:
    """The time and the step of each point. Points that read the same values share one step."""
    names = frozenset(piece.variables)
    guarded = replace(
        piece, steps=tuple(ite(piece.guard, n, s) for n, s in zip(piece.steps, states, strict=True))
    )

    def is_index(term: Term) -> bool:
        only_moves = bool(term.free) and term.free <= names
        return only_moves and term.kind != "fold" and not outer_folds([term])

    nodes = subterms(guarded.steps, lambda term: not is_index(term))
    moving = [term for term in nodes if is_index(term)]
    evaluate, made = Evaluator([*moving, *piece.time]), dict[object, Steps]()
    for point in _points(piece, budget):
        values = evaluate(dict(zip(piece.variables, point, strict=True)).__getitem__)
        key = repr(values[: len(moving)])
        if key not in made:
            budget.spend(4)
            at = Substitution(dict(zip(piece.variables, map(integer, point), strict=True)), readers)
            made[key] = tuple(map(at, guarded.steps))
        if made[key] != states:
            yield values[len(moving) :], piece, made[key]


def _turn(visit: tuple[list[int], Piece, Steps]) -> object:
    """The run of a reduction op that a visit belongs to. None for a step of a plain loop."""
    time, piece, _ = visit
    return (time[: len(time) - piece.free], id(piece)) if piece.declared else None


def expand(term: Term, resolve: Resolve, budget: Budget, readers: Readers = None) -> Term:
    """`term` without folds. Its sizes and indices must be literals.

    `readers` give the elements of arrays, once a point has made an index known.
    """
    replacements: dict[Term, Term] = {}
    for result in outer_folds([term]):
        if result in replacements:
            continue
        fold = renamed(Fold.of(result))
        held = tuple(expand(start, resolve, budget, readers) for start in fold.initial)
        visits = [
            visit
            for piece in fold.pieces
            for visit in _visits_of(piece, fold.states, budget, readers)
        ]
        visits.sort(key=lambda visit: visit[0])
        flat = {
            steps: tuple(expand(step, resolve, budget, readers) for step in steps)
            for steps in dict.fromkeys(steps for _, _, steps in visits)
        }
        for key, group in groupby(visits, key=_turn):
            members = list(group)
            piece, steps = members[0][1], tuple(flat[steps] for _, _, steps in members)
            listed = Visits(fold.states, held, steps, piece.free > 0, piece.origin)
            held = tuple(listed.run() if key is None else resolve(listed))
        replacements.update(zip(Fold.of(result).results(), held, strict=True))
    return replace_terms([term], replacements)[0]
