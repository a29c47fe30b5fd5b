"""Questions about affine sets and order maps, and taking one dimension out of them."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple, TypeVar

from xdsl.ir.affine import (
    AffineBinaryOpExpr,
    AffineBinaryOpKind,
    AffineConstantExpr,
    AffineConstraintExpr,
    AffineConstraintKind,
    AffineDimExpr,
    AffineExpr,
    AffineMap,
    AffineSet,
)

from mlir_ktdp.dialects.subscripts import negated, plus, substitute
from mlir_ktdp.lowering.program import refuse

T = TypeVar("T")

ZERO = AffineConstantExpr(0)


def without(items: Sequence[T], position: int) -> list[T]:
    return [*items[:position], *items[position + 1 :]]


def replaced(items: Sequence[T], position: int, item: T) -> list[T]:
    return [*items[:position], item, *items[position + 1 :]]


def shifted(start: AffineExpr, step: AffineExpr) -> AffineExpr:
    return step if start == ZERO else plus(start, step)


class Linear(NamedTuple):
    """`constant + Σ coefficient·term`. A division or a remainder is one opaque term."""

    terms: dict[AffineExpr, int]
    constant: int

    def times(self, factor: int) -> "Linear":
        terms = {term: factor * k for term, k in self.terms.items() if factor}
        return Linear(terms, factor * self.constant)

    def mentions(self, dim: int) -> bool:
        return any(dim in term.used_dims() for term in self.terms)


def linear(expr: AffineExpr) -> Linear:
    if isinstance(expr, AffineConstantExpr):
        return Linear({}, expr.value)
    if isinstance(expr, AffineBinaryOpExpr):
        lhs, rhs = linear(expr.lhs), linear(expr.rhs)
        if expr.kind == AffineBinaryOpKind.Add:
            sums = {t: lhs.terms.get(t, 0) + rhs.terms.get(t, 0) for t in lhs.terms | rhs.terms}
            return Linear({t: k for t, k in sums.items() if k}, lhs.constant + rhs.constant)
        if expr.kind == AffineBinaryOpKind.Mul and not (lhs.terms and rhs.terms):
            return lhs.times(rhs.constant) if lhs.terms else rhs.times(lhs.constant)
    return Linear({expr: 1}, 0)


def _inequalities(*constraints: AffineConstraintExpr) -> Iterator[Linear]:
    """Forms that the constraints require to be non-negative."""
    for constraint in constraints:
        difference = linear(plus(constraint.lhs, negated(constraint.rhs)))
        if constraint.kind != AffineConstraintKind.le:
            yield difference
        if constraint.kind != AffineConstraintKind.ge:
            yield difference.times(-1)


def _between_zero_and(dim: int, last: int) -> list[AffineConstraintExpr]:
    sides = (AffineDimExpr(dim), plus(negated(AffineDimExpr(dim)), last))
    return [
        AffineConstraintExpr(AffineConstraintKind.ge, side, ZERO, canonicalize=False)
        for side in sides
    ]


def box(shape: Sequence[int]) -> AffineSet:
    sides = (side for dim, n in enumerate(shape) for side in _between_zero_and(dim, n - 1))
    return AffineSet(len(shape), 0, tuple(sides))


def bounds(points: AffineSet, dim: int) -> range | None:
    """The values of `dim`, if constants bound it and nothing else does."""
    lower, upper = [], []
    for form in _inequalities(*points.constraints):
        if not form.mentions(dim):
            continue
        if list(form.terms) != [AffineDimExpr(dim)]:
            return None
        coefficient = form.terms[AffineDimExpr(dim)]
        if coefficient > 0:
            lower.append(-(form.constant // coefficient))
        else:
            upper.append(form.constant // -coefficient)
    return range(max(lower), min(upper) + 1) if lower and upper else None


def covers(points: AffineSet, shape: Sequence[int]) -> bool:
    """Whether every coordinate of `shape` is certainly in `points`."""
    last = {AffineDimExpr(dim): extent - 1 for dim, extent in enumerate(shape)}

    def holds(form: Linear) -> bool:
        spans = [k * last[t] for t, k in form.terms.items() if isinstance(t, AffineDimExpr)]
        return len(spans) == len(form.terms) and form.constant + sum(min(0, s) for s in spans) >= 0

    return points.num_dims == len(shape) and all(map(holds, _inequalities(*points.constraints)))


def is_box(points: AffineSet, shape: Sequence[int]) -> bool:
    return covers(points, shape) and all(bounds(points, d) == range(n) for d, n in enumerate(shape))


def survives_zeroing(points: AffineSet, dim: int) -> bool:
    """Whether a point stays in the set when its non-negative coordinate `dim` becomes zero."""

    def holds(form: Linear) -> bool:
        others = Linear({t: k for t, k in form.terms.items() if t != AffineDimExpr(dim)}, 0)
        if others.mentions(dim):
            return False
        is_lower_bound = form.terms.get(AffineDimExpr(dim), 0) > 0
        return not is_lower_bound or (not others.terms and form.constant >= 0)

    return all(map(holds, _inequalities(*points.constraints)))


class Axis(NamedTuple):
    """Set dimension `dim` runs along a tile's `axis`, at position `sign·value + shift`."""

    dim: int
    axis: int
    values: range
    sign: int
    shift: int

    def position(self, value: AffineExpr) -> AffineExpr:
        return plus(value if self.sign > 0 else negated(value), self.shift)

    def value(self, position: AffineExpr) -> AffineExpr:
        return plus(position if self.sign > 0 else negated(position), -self.sign * self.shift)


def axis_of_dim(points: AffineSet, order: AffineMap, shape: Sequence[int], dim: int) -> Axis:
    """Point `p` goes to `order(p)`, so the axis is the result that mentions `dim`."""
    forms = [linear(result) for result in order.results]
    alone: list[dict[AffineExpr, int]] = [{AffineDimExpr(dim): sign} for sign in (1, -1)]
    axes = [axis for axis, form in enumerate(forms) if form.mentions(dim)]
    if len(axes) != 1 or forms[axes[0]].terms not in alone:
        refuse(f"the order map {order} doesn't give d{dim} a tile axis of its own")
    (axis,) = axes
    sign, shift = forms[axis].terms[AffineDimExpr(dim)], forms[axis].constant
    values = bounds(points, dim)
    if not values:
        refuse(f"d{dim} of the set {points} must range between two constants")
    if sorted(sign * end + shift for end in (values[0], values[-1])) != [0, shape[axis] - 1]:
        refuse(f"d{dim} of the set {points} doesn't fill axis {axis} of its tile exactly")
    return Axis(dim, axis, values, sign, shift)


def dim_of_axis(points: AffineSet, order: AffineMap, shape: Sequence[int], axis: int) -> Axis:
    form = linear(order.results[axis])
    dims = [dim for dim in range(order.num_dims) if form.mentions(dim)]
    if len(dims) != 1:
        refuse(f"the order map {order} doesn't give axis {axis} a dimension of its own")
    return axis_of_dim(points, order, shape, dims[0])


def _closing_gap(dim: int, count: int) -> dict[AffineExpr, AffineExpr]:
    moved: dict[AffineExpr, AffineExpr] = {AffineDimExpr(dim): ZERO}
    return moved | {AffineDimExpr(d): AffineDimExpr(d - 1) for d in range(dim + 1, count)}


def _not_bounding(points: AffineSet, dim: int) -> list[AffineConstraintExpr]:
    return [c for c in points.constraints if not next(_inequalities(c)).mentions(dim)]


def set_without(points: AffineSet, dim: int) -> AffineSet:
    dims = _closing_gap(dim, points.num_dims)
    kept = (
        AffineConstraintExpr(
            c.kind, substitute(c.lhs, dims), substitute(c.rhs, dims), canonicalize=False
        )
        for c in _not_bounding(points, dim)
    )
    return AffineSet(points.num_dims - 1, points.num_symbols, tuple(kept))


def set_pinned(points: AffineSet, dim: int) -> AffineSet:
    """The set with `dim` held at zero."""
    constraints = (*_between_zero_and(dim, 0), *_not_bounding(points, dim))
    return AffineSet(points.num_dims, points.num_symbols, constraints)


def map_without(map: AffineMap, dim: int, result: int | None) -> AffineMap:
    dims = _closing_gap(dim, map.num_dims)
    kept = map.results if result is None else without(map.results, result)
    return AffineMap(map.num_dims - 1, map.num_symbols, tuple(substitute(e, dims) for e in kept))
