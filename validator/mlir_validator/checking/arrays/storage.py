"""The memory of arrays, and reading and writing it for many values of some variables at once.

The variable at depth `d` of a scope runs along the axis `-1 - d`, so NumPy's broadcasting does the
rest. An array that is made at depth `d` has that many such axes, and then its own, last one first.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import as_strided

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import Term
from mlir_encodings.terms.arrays import Array
from mlir_encodings.terms.integers import linear_parts
from mlir_validator.checking.arrays.bounds import FALSE, Bounds, Element, exactly
from mlir_validator.checking.arrays.program import extent


class Span(NamedTuple):
    """The values that a variable has at once."""

    variable: Term
    start: int
    count: int  # type: ignore[assignment]


Scope = tuple[Span, ...]


def shape_of(scope: Scope) -> tuple[int, ...]:
    return tuple(span.count for span in reversed(scope))


def along(depth: int, values: Array) -> Array:
    return values.reshape(-1, *(1,) * depth)


def blocks(variables: Sequence[Term], most: int) -> Iterator[Scope]:
    """All their values, in row-major order and at most so many at a time."""
    if not variables:
        yield ()
        return
    first, *others = variables
    step = max(most // prod(map(extent, others)), 1)
    for start in range(0, extent(first), step):
        span = Span(first, start, min(step, extent(first) - start))
        yield from ((span, *rest) for rest in blocks(others, most))


def mapped(change: Callable[[Array], Array], bounds: Bounds) -> Bounds:
    low = change(bounds.low)
    return exactly(low) if bounds.is_exact else Bounds(low, change(bounds.high))


def _padded(data: Array, rank: int) -> Array:
    return data.reshape((1,) * (rank - data.ndim) + data.shape)


class Strided(NamedTuple):
    """An index whose parts are linear in the variables, and in bounds."""

    starts: list[int]
    steps: list[Mapping[int, int]]
    """For each part, how far it moves with the variable at each depth."""

    @staticmethod
    def of(index: Sequence[Term], shape: Sequence[int], scope: Scope) -> Strided | None:
        depths = {span.variable: depth for depth, span in enumerate(scope)}
        found = Strided([], [])
        for part, size in zip(index, shape, strict=True):
            start, factors = linear_parts(part)
            if not factors.keys() <= depths.keys():
                return None
            steps = {depths[variable]: factor for variable, factor in factors.items()}
            start += sum(scope[depth].start * step for depth, step in steps.items())
            reaches = [(scope[depth].count - 1) * step for depth, step in steps.items()]
            if start + sum(n for n in reaches if n < 0) < 0:
                return None
            if start + sum(n for n in reaches if n > 0) >= size:
                return None
            found.starts.append(start)
            found.steps.append({depth: n for depth, n in steps.items() if scope[depth].count > 1})
        return found

    def is_one_to_one(self, scope: Scope, depth: int) -> bool:
        """Whether it tells apart all the points of `scope` that lie deeper than `depth`."""
        told = set(range(depth))
        for steps in self.steps:
            reach = 0
            for at in sorted(steps, key=lambda at: abs(steps[at])):
                if abs(steps[at]) <= reach:
                    return False
                reach += abs(steps[at]) * (scope[at].count - 1)
            told.update(steps)
        return all(span.count == 1 or at in told for at, span in enumerate(scope))


@dataclass(eq=False)
class Stored:
    """An axis of size 1 stands for any size. Only memory that is its own alone is writable."""

    element: Element
    depth: int
    shape: tuple[int, ...]

    @property
    def is_uniform(self) -> bool:
        return all(end.size == 1 for part in self.element for end in part)

    @property
    def is_writable(self) -> bool:
        return self.element.value.low.flags.writeable

    def _view(self, data: Array, place: Strided, scope: Scope) -> Array:
        data = _padded(data, self.depth + len(self.shape))
        strides = [n * (size > 1) for n, size in zip(data.strides, data.shape, strict=True)][::-1]
        steps = strides[: self.depth] + [0] * (len(scope) - self.depth)
        own = strides[self.depth :]
        for stride, moves in zip(own, place.steps, strict=True):
            for depth, step in moves.items():
                steps[depth] += stride * step
        corner = [slice(at * bool(n), None) for at, n in zip(place.starts, own, strict=True)]
        shape = [span.count if step else 1 for span, step in zip(scope, steps, strict=True)]
        key: Any = (*corner[::-1], ...)
        return as_strided(data[key], shape[::-1], steps[::-1])

    def _key(self, data: Array, index: Sequence[Array]) -> tuple[Array, ...]:
        """What is out of bounds is never used, so any element will do for it."""
        sizes = _padded(data, self.depth + len(self.shape)).shape[::-1]
        lanes = [along(depth, np.arange(size)) for depth, size in enumerate(sizes[: self.depth])]
        own = (
            np.asarray(np.minimum(np.maximum(part, 0), size - 1) if size > 1 else 0, np.intp)
            for part, size in zip(index, sizes[self.depth :], strict=True)
        )
        return (*lanes, *own)[::-1]

    def read(self, place: Strided | Sequence[Array], scope: Scope) -> Element:
        def part(data: Array) -> Array:
            if data.size == 1:
                return data.reshape(())
            if isinstance(place, Strided):
                return self._view(data, place, scope)
            key = self._key(data, place)
            return np.asarray(_padded(data, len(key))[key], data.dtype)

        value, poison = self.element
        return Element(mapped(part, value), poison if poison is FALSE else mapped(part, poison))

    def copy(self, scope: Scope, dtype: type) -> Stored:
        """One that may be written, for each point of `scope`."""
        shape = (*self.shape[::-1], *shape_of(scope))

        def spread(data: Array) -> Array:
            data, cut = _padded(data, self.depth + len(self.shape)), len(self.shape)
            data = data.reshape(
                data.shape[:cut] + (1,) * (len(scope) - self.depth) + data.shape[cut:]
            )
            return np.array(
                np.broadcast_to(data, shape), bool if data.dtype == bool else dtype, order="K"
            )

        value, poison = self.element
        is_clean = not poison.high.any()
        element = Element(mapped(spread, value), FALSE if is_clean else mapped(spread, poison))
        return Stored(element, len(scope), self.shape)

    def take(self, copy: Stored) -> None:
        """Hold what `copy` does, which is this array's with further axes of size 1."""
        shape = self.element.value.low.shape
        parts = (x if x is FALSE else mapped(lambda y: y.reshape(shape), x) for x in copy.element)
        self.element = Element(*parts)

    def write(
        self, place: Strided | Sequence[Array], scope: Scope, guard: Array, new: Element
    ) -> None:
        """Of points that share an element, the last in row-major order wins."""

        def put(data: Array, values: Array) -> None:
            if isinstance(place, Strided):
                np.copyto(
                    self._view(data, place, scope), values, where=guard if guard.shape else True
                )
                return
            shape = shape_of(scope)
            kept = np.broadcast_to(guard, shape).T
            *key, values = (
                np.broadcast_to(x, shape).T[kept] for x in (*self._key(data, place), values)
            )
            data[tuple(key)] = values if key else values[-1]

        def into(old: Bounds, new: Bounds) -> Bounds:
            old = old if new.is_exact or not old.is_exact else Bounds(old.low, old.low.copy())
            for data, values in zip(old[: 2 - old.is_exact], new, strict=False):
                put(data, values)
            return old

        value, poison = self.element
        if poison is FALSE and new.poison.high.any():
            poison = exactly(np.zeros(value.low.shape, bool))
        self.element = Element(
            into(value, new.value), poison if poison is FALSE else into(poison, new.poison)
        )
