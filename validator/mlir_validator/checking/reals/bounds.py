"""Arrays of reals, each known to lie within a radius of an `f64`."""

from __future__ import annotations

import math
from collections.abc import Callable

import numpy as np

from mlir_encodings.lazy_dataclasses import dataclass
from mlir_encodings.machine import OutOfReach
from mlir_encodings.terms.arrays import Array

_ROUNDING = 2.0**-50
"""A few times what one step in `f64` may lose, which also covers the radii's own rounding."""
_UNDERFLOW = 2.0**-1000


class Unsure(OutOfReach):
    """The bounds do not decide a test."""


@dataclass(frozen=True)
class Ball:
    """A centre that is infinite, or NaN for undefined, is meant if its radius is 0."""

    centre: Array
    radius: Array

    @staticmethod
    def exactly(values: object) -> Ball:
        return Ball(np.asarray(values, np.float64), np.zeros(()))

    @staticmethod
    def near(centre: Array, radius: Array, is_exact: object, *operands: Ball) -> Ball:
        """A result that was rounded unless `is_exact`. If it overflowed, it could be anything."""
        radius = radius + np.where(np.asarray(is_exact), 0, abs(centre) * _ROUNDING + _UNDERFLOW)
        if np.isfinite(centre).all():
            return Ball(centre, np.nan_to_num(radius, nan=np.inf, posinf=np.inf))
        is_meant, is_lost = np.zeros((), bool), np.zeros((), bool)
        for each in operands:
            is_meant = is_meant | ~np.isfinite(each.centre)
            is_lost = is_lost | np.isinf(each.radius)
        beyond = np.where(is_meant & ~is_lost, 0, np.inf)
        return Ball(
            centre,
            np.where(np.isfinite(centre), np.nan_to_num(radius, nan=np.inf, posinf=np.inf), beyond),
        )

    def __neg__(self) -> Ball:
        return Ball(-self.centre, self.radius)

    def __abs__(self) -> Ball:
        return Ball(abs(self.centre), self.radius)

    def __add__(self, other: Ball) -> Ball:
        a, b = self.centre, other.centre
        total = a + b
        is_exact = (total - a == b) & (total - b == a)
        return Ball.near(total, self.radius + other.radius, is_exact, self, other)

    def __mul__(self, other: Ball) -> Ball:
        a, b = self.centre, other.centre
        is_exact = (a == a.astype(np.float32)) & (b == b.astype(np.float32))
        if is_exact.all() and not (self.radius.any() or other.radius.any()):
            return Ball.exactly(a * b)
        radius = abs(a) * other.radius + (abs(b) + other.radius) * self.radius
        return Ball.near(a * b, radius, is_exact, self, other)

    def inverse(self) -> Ball:
        """A division by zero is undefined."""
        found = self.through(np.reciprocal)
        is_zero, may_be_zero = (
            (self.centre == 0) & (self.radius == 0),
            abs(self.centre) <= self.radius,
        )
        radius = np.where(is_zero, 0, np.where(may_be_zero, np.inf, found.radius))
        return Ball(np.where(is_zero, np.nan, found.centre), radius)

    def through(self, function: Callable[[Array], Array]) -> Ball:
        """A function that, on so short a stretch, strays at most twice as far as at its ends."""
        centre = np.asarray(function(self.centre), np.float64)
        radius = np.zeros(())
        if self.radius.any():
            reach = np.where(self.radius == 0, 0, self.radius + abs(self.centre) * _ROUNDING)
            below, above = (abs(function(self.centre + n * reach) - centre) for n in (-1, 1))
            radius = np.where(self.radius == 0, 0, 2 * np.maximum(below, above))
        found = Ball.near(centre, radius, False, self)
        is_outside = np.isnan(centre) & (self.radius == 0)
        return Ball(centre, np.where(is_outside, 0, found.radius))

    def greater(self, other: Ball, skips_nans: bool = False) -> Ball:
        centre = (np.fmax if skips_nans else np.maximum)(self.centre, other.centre)
        return Ball(np.asarray(centre), np.maximum(self.radius, other.radius))

    def where(self, test: Array, other: Ball) -> Ball:
        return Ball(
            np.where(test, self.centre, other.centre), np.where(test, self.radius, other.radius)
        )

    def is_apart(self, other: Ball) -> Array:
        """Whether the two are sure to differ."""
        slack = self.radius + other.radius
        return np.asarray(
            ~(abs(self.centre - other.centre) <= slack)
            & np.isfinite(slack)
            & (self.centre != other.centre)
        )

    def compared(self, other: Ball, relation: Callable[[Array, Array], Array]) -> Array:
        if not (self.is_apart(other) | (self.radius + other.radius == 0)).all():
            raise Unsure("a comparison of reals is too close to call")
        return np.asarray(relation(self.centre, other.centre))

    def total(self, axes: int) -> Ball:
        """The sum along the first axes."""
        centre, radius = np.broadcast_arrays(self.centre, self.radius)
        along = tuple(range(axes))
        sizes, count = abs(centre).sum(along), centre.size // max(centre.sum(along).size, 1)
        lost = np.where(np.isfinite(sizes), sizes * count * _ROUNDING, 0)
        return Ball(np.asarray(centre.sum(along)), np.asarray(radius.sum(along) + lost))

    def dot(self, other: Ball, axes: int) -> Ball:
        """The total of the products, which are not all formed if both are finite."""
        if not all(
            np.isfinite(x).all() for each in (self, other) for x in (each.centre, each.radius)
        ):
            return (self * other).total(axes)
        shape = np.broadcast_shapes(self.centre.shape, other.centre.shape)

        def contracted(*factors: Array) -> Array:
            wide = [
                [
                    n
                    for n in range(len(shape))
                    if len(shape) - n <= x.ndim and x.shape[n - len(shape)] > 1
                ]
                for x in factors
            ]
            kept = sorted({n for each in wide for n in each if n >= axes})
            found = np.einsum(
                factors[0].squeeze(), wide[0], factors[1].squeeze(), wide[1], kept, optimize=True
            )
            return np.asarray(found).reshape(
                [shape[n] if n in kept else 1 for n in range(axes, len(shape))]
            )

        a, b = abs(self.centre), abs(other.centre)
        lost = math.prod(shape[:axes]) * _ROUNDING
        radius = contracted(a + self.radius, other.radius + b * lost) + contracted(
            self.radius + 0 * a, b
        )
        return Ball.near(contracted(self.centre, other.centre), radius, radius == 0)

    def best(self, axes: int, skips_nans: bool) -> Ball:
        """The maximum along the first axes."""
        centre, radius = np.broadcast_arrays(self.centre, self.radius)
        along, pick = tuple(range(axes)), np.fmax if skips_nans else np.maximum
        return Ball(np.asarray(pick.reduce(centre, along)), np.asarray(radius.max(along)))
