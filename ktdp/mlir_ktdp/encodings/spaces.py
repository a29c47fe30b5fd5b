"""Affine sets and order maps, read as boxes and as the layout of a tile."""

from collections.abc import Callable, Sequence
from functools import cache

from mlir_encodings.ir import AffineMap, AffineSet, Op
from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.terms import (
    TRUE,
    Term,
    all_of,
    ceil_div,
    fresh_variable,
    integer,
    maximum,
    minimum,
)
from mlir_encodings.terms.integers import linear_parts
from mlir_encodings.values.windows import Index
from mlir_ktdp.encodings.expressions import pure_value

TILE_TYPE = "!ktdp.access_tile"
_FAR = 2**62
_NO_BIJECTION = "with an order map that is not shown to take its set onto the tile's shape"


def _unknown_point(rank: int) -> Index:
    return tuple(fresh_variable("p", -_FAR, _FAR) for _ in range(rank))


def _along_one_axis(value: Term, point: Index) -> tuple[int, int, Term] | None:
    """(axis, factor, rest), if `value` is `factor * point[axis] + rest` and has no other axis."""
    axes = [axis for axis, part in enumerate(point) if part in value.free]
    factor = linear_parts(value)[1].get(point[axes[0]]) if len(axes) == 1 else None
    if factor is None:
        return None
    rest = value - point[axes[0]] * factor
    return (axes[0], factor, rest) if rest.free.isdisjoint(point) else None


@dataclass(frozen=True)
class PointSet:
    """An affine set, with values for its symbols."""

    points: AffineSet
    symbols: Index

    def _slack(self, point: Sequence[Term]) -> list[Term]:
        """The values that are not negative at the points of the set."""
        found = []
        for constraint in self.points.constraints:
            value = pure_value(constraint.expression, point, self.symbols, wraps=False)
            found += [value, -value] if constraint.equality else [value]
        return found

    def contains(self, point: Sequence[Term]) -> Term:
        return all_of(value >= 0 for value in self._slack(point))

    def bounds(self) -> tuple[list[list[Term]], list[list[Term]], list[int]]:
        """Each axis's lower and upper bounds, and which constraints are neither."""
        point = _unknown_point(self.points.dims)
        lower: list[list[Term]] = [[] for _ in point]
        upper: list[list[Term]] = [[] for _ in point]
        others = []
        for position, value in enumerate(self._slack(point)):
            match _along_one_axis(value, point):
                case None:
                    others.append(position)
                case axis, factor, rest if factor > 0:
                    lower[axis].append(ceil_div(-rest, factor))
                case axis, factor, rest:
                    upper[axis].append(rest // -factor)
        return lower, upper, others

    def box(self, op: Op) -> tuple[Index, Index]:
        """The first and the last point of a set that must be a box."""
        lower, upper, others = self.bounds()
        if not all(lower) or not all(upper):
            raise op.unsupported("with a set that does not bound each variable on its own")
        first, last = [maximum(*ends) for ends in lower], [minimum(*ends) for ends in upper]
        inside = [fresh_variable("p", a.low, b.high) for a, b in zip(first, last, strict=True)]
        slack = self._slack(inside)
        if all_of(slack[position] >= 0 for position in others) is not TRUE:
            raise op.unsupported("with a set that is not a box")
        return tuple(first), tuple(last)


@dataclass(frozen=True)
class Layout:
    """A bijection between the points of a box and the positions of a tile."""

    shape: Index
    first: Index
    last: Index
    point_at: Callable[[Index], Index]
    position_of: Callable[[Index], Index]


def _declared_shape(op: Op) -> list[int | None]:
    extents = str(op.results[0].type).removeprefix(TILE_TYPE).strip("<>").split("x")
    # The last two parts are what splitting leaves of the word "index".
    return [None if extent.strip() == "?" else int(extent) for extent in extents[:-2]]


def layout_of(op: Op, points: PointSet, order: AffineMap) -> Layout:
    """The order map may permute, shift and reverse the axes."""
    declared, rank = _declared_shape(op), points.points.dims
    if not rank == order.dims == len(order.results) == len(declared) or order.symbols:
        raise op.unsupported(_NO_BIJECTION)
    first, last = points.box(op)

    def position_of(point: Index) -> Index:
        return tuple(pure_value(result, point, wraps=False) for result in order.results)

    unknown = _unknown_point(rank)
    axes = [found for value in position_of(unknown) if (found := _along_one_axis(value, unknown))]
    if sorted(axis for axis, factor, _ in axes if abs(factor) == 1) != list(range(rank)):
        raise op.unsupported(_NO_BIJECTION)
    shape, fits = [], TRUE
    for (axis, sign, shift), static in zip(axes, declared, strict=True):
        extent = maximum(last[axis] - first[axis] + 1, 0)
        shape.append(extent if static is None else integer(static))
        start = first[axis] if sign > 0 else last[axis]
        fits &= extent.eq(shape[-1]) & (start * sign + shift).eq(0)
    if fits is not TRUE:
        raise op.unsupported(_NO_BIJECTION)

    @cache
    def point_at(position: Index) -> Index:
        parts = zip(axes, position, strict=True)
        by_axis = {axis: (part - shift) * sign for (axis, sign, shift), part in parts}
        return tuple(by_axis[axis] for axis in range(rank))

    return Layout(tuple(shape), first, last, point_at, position_of)
