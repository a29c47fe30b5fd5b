"""One element's value as a real, within bounds. A sum or a maximum is taken over a whole grid."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import reduce
from typing import Any

import numpy as np

from mlir_encodings.ir import FloatType
from mlir_encodings.terms import FALSE, Term, arrays, ieee, ties
from mlir_encodings.terms.arrays import Array
from mlir_encodings.terms.core import name_of
from mlir_encodings.terms.elements import poison_of, value_of
from mlir_encodings.terms.floats import format_of
from mlir_encodings.terms.folds import Fold, Piece
from mlir_encodings.terms.rewriting import replace_terms
from mlir_validator.checking.reals.bounds import Ball, Unsure
from mlir_validator.checking.reals.sums import disjuncts
from mlir_validator.checking.solving.budget import Budget
from mlir_validator.checking.symbolic.bounds import Lattice, atoms, ends
from mlir_validator.checking.symbolic.definitions import Definition

Element = tuple[Any, Array]
"""A ball or integers, and where it is poison."""
Read = Callable[[Term, Sequence[Array]], Element]
_ELEMENTS_PER_STEP = 2000
_LARGEST_GRID = 1 << 24
_SIGNS = {"fmax": 1, ties.MAXIMUM: 1, "fmin": -1, ties.MINIMUM: -1}


def _constant(format: FloatType, values: Array) -> Ball:
    """One that fills most of its precision is likely a rounded one, such as 1/3."""
    values = np.asarray(values, np.float64)
    digits = np.ldexp(np.frexp(values)[0], max(format.precision - 6, format.precision // 2))
    is_short = ~np.isfinite(values) | (digits == np.rint(digits))
    return Ball(values, np.where(is_short, 0, abs(values) * 2.0 ** (2 - format.precision)))


def _where(test: Array, a: Any, b: Any) -> Any:
    if isinstance(a, tuple):
        return _where(test, a[0], b[0]), np.where(test, a[1], b[1])
    return a.where(test, b) if isinstance(a, Ball) else np.where(test, a, b)


def _plain(term: Term) -> Term:
    return _plain(term.args[0]) if term.kind == "relaxed" else term


class Scope:
    """The values of terms where `bound` gives some variables and states theirs.

    Each variable of a grid has an axis of its own, in front of those of the grids around it.
    """

    def __init__(
        self,
        read: Read,
        budget: Budget,
        bound: Mapping[Term, Any] = {},
        outer: Scope | None = None,
        axes: int = 0,
    ) -> None:
        self._read, self._budget, self._outer, self._axes = read, budget, outer, axes
        self._own, self._done = frozenset(bound), dict(bound)
        self._shapes: dict[Term, tuple[int, ...]] = dict(outer._shapes) if outer else {}
        self._shapes |= {x: at.shape for x, at in bound.items() if x.kind == "variable" and at.ndim}
        self._is_vast = math.prod(np.broadcast_shapes(*self._shapes.values())) > _LARGEST_GRID

    def _with(self, bound: Mapping[Term, Any], axes: int = 0) -> Scope:
        return Scope(self._read, self._budget, bound, self, self._axes + axes)

    def __call__(self, term: Term) -> Any:
        if self._outer is not None and self._own.isdisjoint(term.free):
            return self._outer(term)
        if term not in self._done:
            shapes = (self._shapes.get(x, ()) for x in term.free) if self._is_vast else ()
            if math.prod(np.broadcast_shapes(*shapes)) > _LARGEST_GRID:
                raise Unsure("an element depends on too much")
            found = self._done[term] = self._evaluate(term)
            size = found.centre.size if isinstance(found, Ball) else 0
            self._budget.spend(1 + size // _ELEMENTS_PER_STEP)
        return self._done[term]

    def _evaluate(self, term: Term) -> Any:
        match term.kind:
            case "ite":
                test = self(term.args[0])
                if test.all() or not test.any():
                    return self(term.args[1 if test.all() else 2])
                return _where(test, *map(self, term.args[1:]))
            case "pack":
                return tuple(map(self, term.args))
            case "value" | "poison":
                return self(term.args[0])[term.kind == "poison"]
            case "combine":
                return self(term.data.apply(*term.args))
            case "read":
                return self._read(term.args[0], [self(part) for part in term.args[1:]])
            case "result":
                return self(term.args[0])[term.data]
            case "fold":
                return self._fold(Fold.of(term))
            case "variable" | "state" | "choice" | "open":
                raise Unsure("an element depends on a choice")
        if isinstance(term.sort, FloatType):
            return self._float(term)
        parts = [self(part) for part in arrays.operands(term)]
        if any(isinstance(part, Ball) for part in parts):
            return _of_floats(term, *parts)
        return arrays.evaluate(term, parts)

    def _float(self, term: Term) -> Ball:
        kind = term.kind
        if kind in ("relaxed", "fconvert"):
            found: Ball = self(term.args[0])
            return found
        parts = [self(part) for part in ties.operands_of(term)]
        if kind in ("float", "table"):
            return _constant(format_of(term), arrays.evaluate(term, parts))
        if kind == "to_float":
            centre = np.asarray(parts[0], np.float64)
            return Ball.near(centre, np.zeros(()), abs(centre) < 2.0**53)
        if not all(isinstance(part, Ball) for part in parts):
            raise Unsure("a float is made of bits")
        return _arithmetic(term, parts)

    def _span(self, piece: Piece, depth: int) -> tuple[Array, Array, int]:
        """A variable's first value and its step, and how many steps reach every last value."""
        name, later = piece.variables[depth], piece.variables[depth + 1 :]
        known = [x for x in atoms(piece.guard) if x.free.isdisjoint(later)]
        known = [x for x in known if all(symbol.kind == "variable" for symbol in x.free)]
        (firsts, lasts), step = ends(name, known), self(Lattice.of(name, known).step)
        first, last = reduce(np.maximum, map(self, firsts)), reduce(np.minimum, map(self, lasts))
        return first, step, max(int(np.max((last - first) // np.maximum(step, 1))) + 1, 1)

    def _guard(self, piece: Piece) -> Array:
        inside = [(self(x) >= x.low) & (self(x) <= x.high) for x in piece.variables]
        return np.asarray(reduce(np.logical_and, inside, self(piece.guard)))

    def _grid(self, piece: Piece) -> tuple[Scope, Array]:
        """The scope of all points at once, and which of them count."""
        scope, shape = self, tuple[int, ...]()
        for depth, name in enumerate(piece.variables):
            first, step, count = scope._span(piece, depth)
            if math.prod(shape := (count, *shape)) > _LARGEST_GRID:
                raise Unsure("a sum is too long")
            trips = np.arange(count).reshape(count, *[1] * scope._axes)
            scope = scope._with({name: np.asarray(first + step * trips, np.int64)}, axes=1)
        return scope, scope._guard(piece) & np.ones(shape + (1,) * self._axes, bool)

    def _points(self, piece: Piece, depth: int = 0) -> Iterator[Scope]:
        if depth == len(piece.variables):
            yield self
            return
        first, step, count = self._span(piece, depth)
        for trip in range(count):
            at = self._with({piece.variables[depth]: np.asarray(first + step * trip, np.int64)})
            yield from at._points(piece, depth + 1)

    def _fold(self, fold: Fold) -> list[Element]:
        held: list[Element] = list(map(self, fold.initial))
        parts = [_taken_in(fold.states, piece) for piece in fold.pieces]
        kinds = {part[0] if part else None for part in parts}
        if len(kinds) == 1 and None not in kinds:
            for piece, part in zip(fold.pieces, filter(None, parts), strict=True):
                held = [self._reduced(held[0], piece, *part)]
            return held
        [piece, *others] = fold.pieces
        moving = tuple(part for part in piece.time if part.kind != "int")
        if others or piece.free or moving != piece.variables:
            raise Unsure("the order of a loop's steps is open")
        for point in self._points(piece):
            scope = point._with(dict(zip(fold.states, held, strict=True)))
            if (counts := scope._guard(piece)).any():
                new = list(map(scope, piece.steps))
                held = (
                    new
                    if counts.all()
                    else [_where(counts, *x) for x in zip(new, held, strict=True)]
                )
        return held

    def _reduced(self, held: Element, piece: Piece, kind: str, term: Term, poison: Term) -> Element:
        (grid, counts), axes = self._grid(piece), len(piece.variables)
        factors = _plain(term).args if kind == "fadd" and _plain(term).kind == "fmul" else ()
        flaws = (counts & grid(each) for each in disjuncts(poison))
        is_poison = reduce(np.logical_or, (x.any(tuple(range(axes))) for x in flaws), held[1])
        if factors:
            first, second = (grid(each).where(counts, Ball.exactly(0)) for each in factors)
            return held[0] + first.dot(second, axes), is_poison
        if kind == "fadd":
            return held[0] + grid(term).where(counts, Ball.exactly(0)).total(axes), is_poison
        flip = (lambda x: x) if _SIGNS[kind] > 0 else Ball.__neg__
        skips = kind in (ties.MAXIMUM, ties.MINIMUM)
        rivals = flip(grid(term)).where(counts, Ball.exactly(np.nan if skips else -np.inf))
        return flip(flip(held[0]).greater(rivals.best(axes, skips), skips)), is_poison


def _taken_in(states: Sequence[Term], piece: Piece) -> tuple[str, Term, Term] | None:
    """How a step combines the one state with a term, that term, and when it makes poison."""
    step, held = _plain(value_of(piece.steps[0])), value_of(states[0])
    [poison] = replace_terms([poison_of(piece.steps[0])], {poison_of(states[0]): FALSE})
    parts = [part for part in ties.operands_of(step) if part is not held]
    if len(states) > 1 or step.kind not in ("fadd", *_SIGNS) or held not in step.args:
        return None
    is_plain = len(parts) == 1 and all(
        states[0] not in x.free for x in (*parts, poison, piece.guard)
    )
    return (step.kind, parts[0], poison) if is_plain else None


def _of_floats(term: Term, x: Ball, y: Ball | None = None) -> Array:
    other = y or Ball.exactly(0)
    if term.kind in ("fless", "is_negative"):
        return x.compared(other, np.less)
    if term.kind in ("fequal", "same"):
        return x.compared(other, np.equal)
    if term.kind == "is_nan" and np.isfinite(x.radius).all() and not np.isnan(x.centre).any():
        return np.zeros((), bool)
    if term.kind == "to_integer" and not (whole := _rounded(x, "RTZ")).radius.any():
        return arrays.evaluate(term, [whole.centre])
    raise Unsure("a test of a float has no meaning for reals")


def _rounded(x: Ball, mode: str) -> Ball:
    each = np.vectorize(lambda value: ieee.round_to_integral(value, mode), otypes=[float])
    low, high = each(x.centre - x.radius), each(x.centre + x.radius)
    return Ball(low, np.where(low == high, 0, np.inf))


def _arithmetic(term: Term, parts: Sequence[Ball]) -> Ball:
    x, y, kind = parts[0], parts[-1], term.kind
    if kind in _SIGNS:
        signed = parts if _SIGNS[kind] > 0 else [-part for part in parts]
        best = reduce(lambda a, b: a.greater(b, ties.may_tie(term)), signed)
        return best if _SIGNS[kind] > 0 else -best
    if kind == "function" and not any(
        part.radius.any() or part.centre.size > 1 for part in parts[1:]
    ):
        rest, ufunc = [part.centre.item() for part in parts[1:]], getattr(np, term.data.ufunc, None)
        function = ufunc or np.vectorize(term.data.estimate, otypes=[float])
        return x.through(lambda values: function(values, *rest))
    operations: dict[str, Callable[[], Ball]] = {
        "fadd": lambda: x + y,
        "fmul": lambda: x * y,
        "fma": lambda: x * parts[1] + y,
        "fdiv": lambda: x * y.inverse(),
        "fneg": lambda: -x,
        "fabs": lambda: abs(x),
        "fsqrt": lambda: x.through(np.sqrt),
        "fround": lambda: _rounded(x, term.data),
    }
    if kind not in operations:
        raise Unsure("an op has no bounds as a real")
    return operations[kind]()


class Reals:
    """The elements of both programs on one input. A named result is computed a box at a time."""

    def __init__(
        self, definitions: Mapping[Term, Definition], arguments: Mapping[str, Array], budget: Budget
    ) -> None:
        self._definitions, self._arguments, self._budget = definitions, arguments, budget
        self.were_read = {name: np.zeros(each.shape, bool) for name, each in arguments.items()}
        self._boxes: dict[object, Element] = {}

    def __call__(self, element: Term) -> Element:
        found: Element = Scope(self._read, self._budget)(element)
        return found

    def _read(self, array: Term, index: Sequence[Array]) -> Element:
        if (definition := self._definitions.get(array)) is not None:
            return self._named(definition, _clipped(index, [n.low for n in definition.shape]))
        if (values := self._arguments.get(name_of(array))) is None or not values.size:
            raise Unsure("an element depends on more than the arguments")
        self.were_read[name_of(array)][at := _clipped(index, values.shape)] = True
        is_float = isinstance(array.data[1], FloatType)
        return Ball.exactly(values[at]) if is_float else np.asarray(values[at]), np.zeros((), bool)

    def _named(self, definition: Definition, index: Sequence[Array]) -> Element:
        if not all(size.is_literal for size in definition.shape):
            raise Unsure("a size depends on the data")
        axes = [np.unique(part) for part in index]
        if (key := (definition.array, *(each.tobytes() for each in axes))) not in self._boxes:
            bound = dict(zip(definition.index, np.ix_(*axes), strict=True))
            names = {name: at for name, at in bound.items() if name.kind == "variable"}
            self._boxes[key] = Scope(self._read, self._budget, names, axes=len(axes))(
                definition.element
            )
        (values, poison), at = self._boxes[key], tuple(map(np.searchsorted, axes, index))

        def picked(box: Array) -> Array:
            return np.asarray(np.broadcast_to(box, list(map(len, axes)))[at] if box.ndim else box)

        poison = picked(poison) if poison.any() else np.zeros((), bool)
        if isinstance(values, Ball):
            return Ball(picked(values.centre), picked(values.radius)), poison
        return picked(values), poison


def _clipped(index: Sequence[Array], shape: Sequence[int]) -> tuple[Array, ...]:
    """What is read out of bounds is not used."""
    return tuple(np.clip(part, 0, n - 1).astype(int) for part, n in zip(index, shape, strict=True))
