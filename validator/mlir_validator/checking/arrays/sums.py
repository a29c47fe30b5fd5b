"""Bounds on a float sum of products that hold for every order and grouping of its terms.

Any tree of `n` additions is within `n * u` times the sum of the terms' magnitudes of the exact sum,
where `u` is half a unit in the last place of 1 (Jeannerod and Rump, 2013). Adding a zero is exact,
so only the other terms count.
"""

import numpy as np

from mlir_encodings.ir import F64, FloatType
from mlir_encodings.terms import ieee
from mlir_encodings.terms.arrays import Array, rounded
from mlir_validator.checking.arrays import bounds
from mlir_validator.checking.arrays.bounds import Bounds

_OWN_ROUNDING = 2.0 ** (2 - F64.precision)
"""For each term, more than our own arithmetic loses, as a share of the magnitude."""


def _contracted(left: Array, right: Array) -> Array:
    """The sum of their products along the first axis, by one batch of matrix products."""
    if right.size == len(right):
        return np.asarray(np.tensordot(right.reshape(-1), left, 1))
    axes = range(1, left.ndim)
    both = [a for a in axes if left.shape[a] == right.shape[a]]
    rows = [a for a in axes if left.shape[a] > right.shape[a]]
    columns = [a for a in axes if left.shape[a] < right.shape[a]]
    shape = [max(left.shape[a], right.shape[a]) for a in (*both, *rows, *columns)]
    batch = shape[: len(both)]
    first = left.transpose(*both, *rows, *columns, 0).reshape(*batch, -1, len(left))
    second = right.transpose(*both, 0, *rows, *columns).reshape(*batch, len(right), -1)
    found: Array = (first @ second).reshape(shape)
    return found.transpose(np.argsort([*both, *rows, *columns]).tolist())


def _centre_and_radius(values: Bounds) -> tuple[Array, Array]:
    low = values.low.astype(np.float64)
    if values.is_exact:
        return low, np.zeros(())
    return (centre := (low + values.high) / 2), np.maximum(centre - low, values.high - centre)


def _is_whole(values: Bounds) -> bool:
    return bool(np.all((values.low == values.high) & (np.rint(values.low) == values.low)))


class RegroupedSum:
    """A starting value, and the products that have been added to it so far."""

    def __init__(self, format: FloatType, start: Bounds, rounds_terms: bool) -> None:
        """With `rounds_terms`, each product may or may not be rounded before it is added."""
        self._format, self._start, self._rounds_terms = format, start, rounds_terms
        self._sums: dict[str, Array] = {}
        self._terms, self._is_whole = 0, True

    def _gain(self, name: str, left: Array, right: Array) -> None:
        more = _contracted(left, right)
        self._sums[name] = self._sums[name] + more if name in self._sums else more

    def add(self, left: Bounds, right: Bounds) -> None:
        """More products, one for each place along the first axis."""
        self._terms += len(left.low)
        self._is_whole = self._is_whole and _is_whole(left) and _is_whole(right)
        (a, a_radius), (b, b_radius) = map(_centre_and_radius, (left, right))
        a_size, b_size = abs(a) + a_radius, abs(b) + b_radius
        self._gain("centre", a, b)
        self._gain("magnitude", a_size, b_size)
        self._gain("non-zeros", *((x != 0).astype(np.float64) for x in (a_size, b_size)))
        for factor, radius, other in (left, a_radius, b_size), (right, b_radius, a_size):
            if not factor.is_exact:
                self._gain("radius", radius, other)
        # A library may pass over zeros, though those make a NaN of an infinity.
        for size in a_size, b_size:
            if not (is_finite := np.isfinite(size).all(0)).all():
                self._sums["magnitude"] = np.where(is_finite, self._sums["magnitude"], np.inf)

    def bounds(self) -> Bounds:
        format, (low, high), unit = self._format, self._start, 2.0**-self._format.precision
        size = np.maximum(-low, high)
        magnitude, count = self._sums["magnitude"] + size, self._sums["non-zeros"]
        roundings = count + (size != 0) if self._rounds_terms else count - (size == 0)
        radius = (roundings * (unit + unit**2) + (self._terms + 1) * _OWN_ROUNDING) * magnitude
        radius = radius + (count * ieee.smallest(format) + self._sums.get("radius", 0))
        if self._is_whole and _is_whole(self._start):
            radius = np.where(magnitude < 2.0**format.precision, 0, radius)
        centre = self._sums["centre"]
        low, high = rounded(format, centre - radius + low), rounded(format, centre + radius + high)
        # Adding a zero gives each bound that is a zero the sign that lets in both.
        found = Bounds(np.asarray(-(0 - low)), np.asarray(high + 0))
        may_overflow = np.asarray(~(magnitude + radius < ieee.largest(format)))
        return bounds.where(may_overflow, bounds.any_value(format), found).tightened()
