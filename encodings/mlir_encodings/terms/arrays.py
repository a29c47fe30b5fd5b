"""What each kind of term gives on whole NumPy arrays, bit for bit as on single values.

A kind or a type that has no kernel here is evaluated element by element, by its own definition.
Callers silence NumPy's warnings, since overflow and NaN are results like any other.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlir_encodings.ir import FLOAT_TYPES, FloatType, ScalarType
from mlir_encodings.ir.packed import Packed
from mlir_encodings.terms import ieee, ties
from mlir_encodings.terms.core import BOOL, KINDS, Term
from mlir_encodings.terms.elements import Table, decode
from mlir_encodings.terms.floats import format_of, literal_value
from mlir_encodings.terms.integers import wrapped

Array = NDArray[Any]
Kernel = Callable[..., Any]

_BF16, _F64 = FLOAT_TYPES["bf16"], FLOAT_TYPES["f64"]
_NATIVE: dict[object, Any] = {
    FLOAT_TYPES["f16"]: np.float16,
    FLOAT_TYPES["f32"]: np.float32,
    _F64: np.float64,
}
_WORD = 64
_EXACT_IN_F64 = 1 << _F64.precision
_LIBRARY_ERROR = 2.0**-46
"""Far more than two libraries' `f64` results differ by, as a share of either."""


def _is_wide(term: Term) -> bool:
    return not -(1 << _WORD - 1) <= term.low <= term.high < 1 << _WORD - 1


def holder_of(type: ScalarType) -> Any:
    """The dtype for values of `type`. A float that NumPy lacks is held in an `f64`."""
    if isinstance(type, FloatType):
        return _NATIVE.get(type, np.float64)
    return np.int64 if type.width <= _WORD else object


def dtype_of(term: Term) -> Any:
    if isinstance(term.sort, FloatType):
        return holder_of(term.sort)
    return np.bool_ if term.sort is BOOL else object if _is_wide(term) else np.int64


def _one_by_one(function: Callable[..., Any], *args: Array) -> Array:
    found = np.frompyfunc(function, len(args), 1)(*(x.astype(object) for x in args))
    return np.asarray(found, object)


def rounded(format: FloatType, values: Array) -> Array:
    """As `ieee.round_to`."""
    if format in _NATIVE:
        return np.asarray(values, _NATIVE[format])
    values = np.asarray(values, np.float64)
    if format != _BF16:
        return _one_by_one(partial(ieee.round_to, format), values).astype(np.float64)
    unit = np.maximum(np.ldexp(1.0, np.frexp(values)[1] - format.precision), ieee.smallest(format))
    near = np.rint(values / unit) * unit
    return np.asarray(np.where(abs(near) > ieee.largest(format), np.copysign(np.inf, near), near))


def decoded(type: ScalarType, bits: Array) -> Array:
    """As `elements.decode`. It shares the memory of `bits` if those have the type's width."""
    is_plain = bits.dtype != object and (type in _NATIVE or not isinstance(type, FloatType))
    if is_plain and type.width == 8 * bits.itemsize:
        return np.asarray(bits.view(_NATIVE.get(type, f"i{bits.itemsize}")))
    patterns, places = np.unique(bits, return_inverse=True)
    values = [decode(type, int(each) % (1 << type.width)) for each in patterns]
    return np.asarray(np.asarray(values, holder_of(type))[places], holder_of(type))


def listed_bits(table: Table) -> Array:
    """Its `values`, without the exceptions."""
    if isinstance(table.values, Packed):
        return np.asarray(table.values.view)
    size = -(-table.type.width // 8)
    return np.asarray(table.values, f"<u{size}" if size in (1, 2, 4, 8) else object)


def _look_up(term: Term, position: Array) -> Any:
    if term.data.exceptions or position.dtype == object:
        return None
    bits = listed_bits(term.data)
    picked = bits[np.where((position >= 0) & (position < len(bits)), position, 0)]
    return decoded(term.data.type, np.asarray(picked, bits.dtype))


def same_bits(left: Array, right: Array) -> Array:
    """All NaNs are alike."""
    equal = np.asarray(left == right, np.bool_)
    if left.dtype.kind != "f":
        return equal
    both_nan = np.isnan(left) & np.isnan(right)
    return np.asarray(equal & (np.signbit(left) == np.signbit(right)) | both_nan)


def operands(term: Term) -> Sequence[Term]:
    """What `evaluate` needs. Under a `wrap`, a sum or product too wide for a word is not formed."""

    def leaves(part: Term) -> list[Term]:
        is_skipped = part.kind in ("sum", "product") and _is_wide(part)
        return [x for inner in part.args for x in leaves(inner)] if is_skipped else [part]

    return leaves(term.args[0]) if term.kind == "wrap" and term.data[0] <= _WORD else term.args


def _sum(term: Term, *args: Array) -> Any:
    constant, factors = term.data
    if args[0].dtype != object:
        constant, factors = wrapped(constant, _WORD), [wrapped(n, _WORD) for n in factors]
    scaled = (x if n == 1 else x * n for x, n in zip(args, factors, strict=True))
    first, *others = sorted(scaled, key=np.size)
    return reduce(np.add, others, first + constant if constant else first)


def _low_word(term: Term, known: Mapping[Term, Array]) -> Array:
    if term not in known:
        return np.asarray(_KERNELS[term.kind](term, *(_low_word(x, known) for x in term.args)))
    if known[term].dtype != object:
        return known[term].astype(np.int64, copy=False)
    return _one_by_one(partial(wrapped, width=_WORD), known[term]).astype(np.int64)


def _wrap(term: Term, args: Sequence[Array]) -> Any:
    width, signed = term.data
    if width > _WORD:
        return _one_by_one(partial(wrapped, width=width, signed=signed), *args)
    word = _low_word(term.args[0], dict(zip(operands(term), args, strict=True)))
    if width == _WORD:
        return word if signed else word.view(np.uint64).astype(object)
    return word << _WORD - width >> _WORD - width if signed else word & (1 << width) - 1


def _floor_div(left: Array, right: Array) -> Any:
    return left // np.where(right == 0, 1, right) * (right != 0)


def _trunc_div(left: Array, right: Array) -> Any:
    floor = _floor_div(left, right)
    return floor + ((floor < 0) & (floor * right != left))


def _extreme(is_greatest: bool, skips_nans: bool, left: Array, right: Array) -> Array:
    picks = (np.fmin, np.fmax) if skips_nans else (np.minimum, np.maximum)
    best: Array = np.asarray(picks[is_greatest](left, right))
    if not np.any(tied := (left == 0) & (right == 0)):
        return best
    return np.where(tied, np.where(np.signbit(left) == is_greatest, right, left), best)


def _tie(term: Term, *args: Array) -> Array:
    is_greatest, count = term.kind == ties.MAXIMUM, len(ties.operands_of(term))
    usual = reduce(partial(_extreme, is_greatest, True), args[:count])
    if count == len(args) or not args[-1].any():
        return usual
    first, second, takes_other = args
    differ = (first == 0) & (second == 0) & (np.signbit(first) != np.signbit(second))
    return np.where(differ & takes_other, -usual, usual)


def _fma(term: Term, left: Array, right: Array, addend: Array) -> Any:
    """The product is exact in an `f64`, and a sum that is rounded to odd can be rounded again."""
    if 2 * format_of(term).precision + 2 > _F64.precision:
        return None
    product, addend = left.astype(np.float64) * right, addend.astype(np.float64)
    total = np.asarray(product + addend)
    part = total - product
    error = (product - (total - part)) + (addend - part)
    is_even = np.isfinite(total) & (error != 0) & (total.view(np.int64) & 1 == 0)
    return np.where(is_even, np.nextafter(total, np.copysign(np.inf, error)), total)


def _round_away(values: Array) -> Any:
    whole = np.trunc(values)
    return np.copysign(abs(whole) + (abs(values - whole) >= 0.5), values)


_ROUNDINGS: dict[str, Kernel] = {
    "RNE": np.rint, "RNA": _round_away, "RTN": np.floor, "RTP": np.ceil, "RTZ": np.trunc,
}  # fmt: skip


def _to_float(term: Term, values: Array) -> Any:
    is_exact = max(-int(values.min()), int(values.max())) <= _EXACT_IN_F64
    return values.astype(np.float64) if is_exact else None


def _to_integer(term: Term, values: Array) -> Any:
    (low, high), whole = term.data, np.trunc(values.astype(np.float64))
    if max(-low, high) >= _EXACT_IN_F64:
        return None
    return np.where((whole >= low) & (whole <= high), whole, high + 1)


def _to_bits(term: Term, values: Array) -> Any:
    if (format := format_of(term.args[0])) not in _NATIVE:
        return None
    bits = values.view(f"i{values.itemsize}")
    return np.where(np.isnan(values), ieee.to_bits(format, np.nan), bits)


def _from_bits(term: Term, bits: Array) -> Array:
    format = format_of(term)
    return decoded(format, bits.astype(f"i{format.width // 8}") if format in _NATIVE else bits)


def _function(term: Term, *args: Array) -> Any:
    """NumPy's estimate serves wherever ours would round to the same."""
    format, ufunc = format_of(term), getattr(np, term.data.ufunc, None)
    if ufunc is None or format == _F64:
        return _one_by_one(term.data.estimate, *args).astype(np.float64)
    estimate = np.asarray(ufunc(*(x.astype(np.float64) for x in args)))
    below, above = (rounded(format, estimate * (1 + n * _LIBRARY_ERROR)) for n in (-1, 1))
    if np.any(close := (below != above) & ~np.isnan(estimate)):
        given = (np.broadcast_to(x, close.shape)[close] for x in args)
        estimate[close] = _one_by_one(term.data.estimate, *given)
    return estimate


def _folding(function: Kernel) -> Kernel:
    return lambda _, *args: reduce(function, args)


def _plain(function: Kernel) -> Kernel:
    return lambda _, *args: function(*args)


_KERNELS: dict[str, Kernel] = {
    "not": _plain(np.logical_not),
    "and": _folding(np.logical_and),
    "ite": _plain(np.where),
    "sum": _sum,
    "product": _folding(np.multiply),
    "min": _folding(np.minimum),
    "max": _folding(np.maximum),
    "le": _plain(lambda x: x <= 0),
    "zero": _plain(lambda x: x == 0),
    "multiple": _plain(lambda x, y: x == _floor_div(x, y) * y),
    "div": _plain(_floor_div),
    "mod": _plain(lambda x, y: x - _floor_div(x, y) * y),
    "quot": _plain(_trunc_div),
    "rem": _plain(lambda x, y: x - _trunc_div(x, y) * y),
    "bit_and": _folding(np.bitwise_and),
    "bit_or": _folding(np.bitwise_or),
    "bit_xor": _folding(np.bitwise_xor),
    "pow2": lambda term, x: 1 << np.minimum(np.maximum(x, 0), term.data),
    "table": _look_up,
    "fadd": _folding(np.add),
    "fmul": _folding(np.multiply),
    "fdiv": _folding(np.divide),
    "frem": _folding(np.fmod),
    "fneg": _plain(np.negative),
    "fabs": _plain(abs),
    "fsqrt": _plain(np.sqrt),
    "fconvert": _plain(np.asarray),
    "fma": _fma,
    "fround": lambda term, x: _ROUNDINGS[term.data](x),
    "fmax": _folding(partial(_extreme, True, False)),
    "fmin": _folding(partial(_extreme, False, False)),
    ties.MAXIMUM: _tie,
    ties.MINIMUM: _tie,
    "fless": _folding(np.less),
    "fequal": _folding(np.equal),
    "same": _folding(same_bits),
    "is_nan": _plain(np.isnan),
    "is_negative": _plain(lambda x: np.signbit(x) & ~np.isnan(x)),
    "to_float": _to_float,
    "to_integer": _to_integer,
    "to_bits": _to_bits,
    "from_bits": _from_bits,
    "function": _function,
}


def evaluate(term: Term, args: Sequence[Array]) -> Array:
    """The value of a Boolean, integer or float `term`, given those of its `operands`."""
    if term.is_literal:
        return np.asarray(literal_value(term), dtype_of(term))
    if term.kind == "wrap":
        return np.asarray(_wrap(term, args), dtype_of(term))
    kernel = _KERNELS.get(term.kind)
    if any(x.dtype.kind in "iO" for x in args):
        common = object if any(map(_is_wide, (term, *term.args))) else np.int64
        args = [x.astype(common, copy=False) if x.dtype.kind in "iO" else x for x in args]
        # NumPy takes a lone Python integer for a machine word.
        kernel = None if any(x.dtype == object and not x.shape for x in args) else kernel
    if kernel is None or (found := kernel(term, *args)) is None:
        found = _one_by_one(lambda *values: KINDS[term.kind].evaluate(term, values), *args)
    if isinstance(term.sort, FloatType):
        return rounded(term.sort, found)
    return np.asarray(found, dtype_of(term))
