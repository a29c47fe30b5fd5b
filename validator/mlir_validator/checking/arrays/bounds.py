"""Bounds on all that a source's values may be, whatever it chooses and however it rounds its sums.

An element whose bounds have the same bits is exactly that. Else it lies between them, either zero
included, and if one of them is not finite it may be anything, NaN too.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from mlir_encodings.ir import FloatType, ScalarType
from mlir_encodings.terms import BOOL, Term, arrays, ties
from mlir_encodings.terms.arrays import Array, same_bits

_MONOTONE = {
    "not", "and", "sum", "product", "min", "max", "le", "pow2", "fadd", "fmul", "fdiv", "fneg",
    "fabs", "fsqrt", "fconvert", "fma", "fround", "fmax", "fmin", "fless", "is_nan", "to_float",
    ties.MAXIMUM, ties.MINIMUM,
}  # fmt: skip
"""With its other operands fixed, each only rises or only falls in one, at least away from 0."""
_RISING = {"and", "min", "max", "fadd", "fsqrt", "fconvert", "fround", "fmax", "fmin", "to_float"}
_MOST_CORNERS = 4


class Bounds(NamedTuple):
    low: Array
    high: Array

    @property
    def is_exact(self) -> bool:
        return self.low is self.high

    def tightened(self) -> "Bounds":
        is_loose = not self.is_exact and (
            np.any(self.low < self.high) or not same_bits(*self).all()
        )
        return self if is_loose else exactly(self.low)

    def open(self) -> Array:
        """Where there is more than one value."""
        return NO if self.is_exact else ~same_bits(*self)

    def unbounded(self) -> Array:
        if self.is_exact or self.low.dtype.kind != "f":
            return NO
        is_finite = np.isfinite(self.low) & np.isfinite(self.high)
        return NO if is_finite.all() else ~is_finite & self.open()


class Element(NamedTuple):
    value: Bounds
    poison: Bounds


def exactly(values: Array) -> Bounds:
    return Bounds(values, values)


NO: Array = np.asarray(False)
FALSE, EITHER = exactly(NO), Bounds(NO, np.asarray(True))


def any_value(type: ScalarType) -> Bounds:
    ends = (-np.inf, np.inf) if isinstance(type, FloatType) else (type.minimum, type.maximum)
    return Bounds(*(np.asarray(end, arrays.holder_of(type)) for end in ends))


def anything(term: Term) -> Bounds:
    if isinstance(term.sort, FloatType):
        return any_value(term.sort)
    ends = (np.asarray(end, arrays.dtype_of(term)) for end in (term.low, term.high))
    return EITHER if term.sort is BOOL else Bounds(*ends)


def where(condition: Array, then: Bounds, otherwise: Bounds) -> Bounds:
    if then is otherwise or not condition.any():
        return otherwise
    if condition.all():
        return then
    low = np.where(condition, then.low, otherwise.low)
    if then.is_exact and otherwise.is_exact:
        return exactly(low)
    return Bounds(low, np.where(condition, then.high, otherwise.high))


def _spanning(values: Sequence[Array]) -> Bounds:
    dtype = np.result_type(*values)
    return Bounds(*(np.asarray(reduce(pick, values), dtype) for pick in (np.minimum, np.maximum)))


def _mended(span: Bounds, is_open: Callable[[], Array]) -> Bounds:
    """With both zeros where either may come, and without bounds where a NaN may."""
    low, high = span
    if low.dtype.kind != "f" or np.all(low < high):
        return span
    if np.any(is_zero := (where_open := is_open()) & (low == 0) & (high == 0)):
        low, high = np.where(is_zero, -abs(low), low), np.where(is_zero, abs(high), high)
    if np.any(has_nan := where_open & np.isnan(low)):
        low, high = np.where(has_nan, -np.inf, low), np.where(has_nan, np.inf, high)
    return Bounds(low, high)


def chosen(condition: Bounds, then: Bounds, otherwise: Bounds) -> Bounds:
    sure = where(condition.low, then, otherwise)
    if then is otherwise or not (is_open := condition.open()).any():
        return sure
    ends = [*then, *otherwise]
    is_open = is_open & (then.open() | otherwise.open() | ~same_bits(then.low, otherwise.low))
    return where(is_open, _mended(_spanning(ends), lambda: is_open), sure)


def _straddles(bounds: Bounds) -> Array:
    return np.asarray(bounds.open() & (bounds.low <= 0) & (bounds.high >= 0))


def evaluate(term: Term, args: Sequence[Bounds]) -> Bounds:
    """As `arrays.evaluate`. Rounding keeps the order of numbers, so bounds need no more room."""
    loose = sum(not each.is_exact for each in args)
    if not loose:
        return exactly(arrays.evaluate(term, [each.low for each in args]))

    def is_open() -> Array:
        return reduce(np.logical_or, (each.open() for each in args))

    is_monotone = term.data.is_monotone if term.kind == "function" else term.kind in _MONOTONE
    if not is_monotone or (loose > _MOST_CORNERS and term.kind not in _RISING):
        found = exactly(arrays.evaluate(term, [each.low for each in args]))
        unknown = is_open()
        if term.kind in ("fequal", "same"):
            are_apart = (args[0].high < args[1].low) | (args[1].high < args[0].low)
            unknown = unknown & (~are_apart | args[0].unbounded() | args[1].unbounded())
        return where(unknown, anything(term), found)
    ends = ([each.low] if each.is_exact else each for each in args)
    corners = zip(*args, strict=True) if term.kind in _RISING else product(*ends)
    values = [arrays.evaluate(term, corner) for corner in corners]
    found = _spanning(values)
    if term.kind == "fabs":
        found = Bounds(np.where(_straddles(args[0]), 0, found.low), found.high)
    unknown = reduce(np.logical_or, (each.unbounded() for each in args))
    unknown = unknown | _straddles(args[1]) if term.kind == "fdiv" else unknown
    return where(np.asarray(unknown), anything(term), _mended(found, is_open))


def excludes(bounds: Bounds, values: Array) -> Array:
    """Where no value within `bounds` has the bits of `values`."""
    is_outside = ~((bounds.low <= values) & (values <= bounds.high)) & ~bounds.unbounded()
    return np.where(bounds.open(), is_outside, ~same_bits(bounds.low, values))
