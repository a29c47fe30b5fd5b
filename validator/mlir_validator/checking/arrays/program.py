"""A run at fixed sizes, as statements on arrays. Each array is given its value once.

A statement holds for all values of its `variables`, each of which counts from 0.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import field
from math import prod

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import Violation
from mlir_encodings.terms import Term
from mlir_encodings.terms.folds import Fold
from mlir_encodings.terms.rewriting import outer_folds
from mlir_encodings.values.windows import Index


def extent(variable: Term) -> int:
    return variable.high + 1


def points(variables: Iterable[Term]) -> int:
    return prod(map(extent, variables))


@dataclass(eq=False, kw_only=True)
class _Statement:
    spent: set[Term] = field(default_factory=set)
    """The arrays that nothing reads after it."""


@dataclass(eq=False)
class Define(_Statement):
    """Each of `arrays` has one of `elements` at `variables`."""

    arrays: tuple[Term, ...]
    variables: Index
    elements: tuple[Term, ...]

    @property
    def terms(self) -> Sequence[Term]:
        return self.elements


@dataclass(eq=False)
class Update(_Statement):
    """`new` is `old`, with `element` at `index` wherever `guard` holds."""

    new: Term
    old: Term
    variables: Index
    guard: Term
    index: Index
    element: Term
    is_in_place: bool = False

    @property
    def terms(self) -> Sequence[Term]:
        return self.guard, self.element, *self.index


@dataclass(eq=False)
class Check(_Statement):
    """Something is wrong if `condition` holds. Without a `violation`, the run is in doubt."""

    variables: Index
    condition: Term
    violation: Violation | None

    @property
    def terms(self) -> Sequence[Term]:
        return (self.condition,)


@dataclass(eq=False)
class Carried:
    """An array that each trip finds as `during`, and leaves as `final`."""

    initial: Term
    during: Term
    final: Term
    after: Term
    is_in_place: bool = False


@dataclass(eq=False)
class Repeat(_Statement):
    """`body` runs for each value of `variables`, in row-major order."""

    variables: Index
    carried: list[Carried]
    body: list[Statement]
    independent: set[Term] = field(default_factory=set)
    """The variables whose trips cannot see one another's work, and so may run in lock step."""
    width: int = 1
    """How many elements a statement of one trip has at most."""


Statement = Define | Update | Check | Repeat


def flattened(statements: Iterable[Statement]) -> Iterator[Statement]:
    for statement in statements:
        yield statement
        if isinstance(statement, Repeat):
            yield from flattened(statement.body)


def steps_of(statements: Iterable[Statement]) -> int:
    """How many elements they compute in all, each point of a reduction included."""

    def inside(terms: Sequence[Term]) -> int:
        folds = {Fold.of(result) for result in outer_folds(terms)}
        pieces = (piece for fold in folds for piece in fold.pieces)
        return 1 + sum(points(piece.variables) * inside(piece.steps) for piece in pieces)

    return sum(
        points(each.variables)
        * (steps_of(each.body) if isinstance(each, Repeat) else inside(each.terms))
        for each in statements
    )
