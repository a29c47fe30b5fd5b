"""All NaNs are alike, so nothing may rest on the bits of one."""

import math
from collections.abc import Sequence
from functools import cache

from mlir_encodings.ir import ComplexType, Elements, FloatType
from mlir_encodings.ir.packed import Packed
from mlir_encodings.machine import Machine
from mlir_encodings.terms import FALSE, TRUE, Term, any_of, floats, ieee, ite
from mlir_encodings.terms.core import name_of
from mlir_encodings.values import Scalar
from mlir_encodings.values.typing_rules import scalar_type

NAN_BITS = "the bits of a NaN are not fixed"


def bits_of(m: Machine, value: Term, matters: Term = TRUE) -> Term:
    """The bit pattern of a float. While that is unknown, solvers let it be that of any NaN."""
    bits = floats.float_bits(value)
    if bits.kind != "to_bits" or m.has_merged_nans:
        m.open_if(matters & floats.is_nan(value), NAN_BITS)
    else:
        m.doubt_if(matters & floats.is_nan(value), NAN_BITS)
        m.open_if(matters & _may_be_constant_nan(m, value), NAN_BITS)
    return bits


def _may_be_constant_nan(m: Machine, whole: Term) -> Term:
    """When a float may come from one. All those are one term, whatever their bits."""

    @cache
    def when(value: Term) -> Term:
        if value.kind == "ite":
            return ite(value.args[0], *map(when, value.args[1:]))
        if value.kind in ("fneg", "fabs", "relaxed"):
            return when(value.args[0])
        # Memory, a loop or a callee may hand on a constant, where no term shows it.
        may_hide = m.has_constant_nans and value.kind == "value" and not _is_argument(m, value)
        return floats.is_nan(value) if value.is_literal or may_hide else FALSE

    return when(whole)


def _is_argument(m: Machine, value: Term) -> bool:
    [element] = value.args
    return element.kind == "read" and name_of(element.args[0]) in m.value_arguments


def note_constant(m: Machine, value: Term) -> None:
    if value.kind == "float" and floats.is_nan(value) is TRUE:
        m.has_constant_nans = True
        if (m.variables or m.memory.loop_depth) and NAN_BITS in m.doubts:
            # The op that read a float's bits may meet it in the next trip.
            m.open_if(TRUE, NAN_BITS)


def note_constants(m: Machine, constant: Elements) -> None:
    type = scalar_type(constant.type)
    if isinstance(type, FloatType) and not isinstance(constant.values, Packed):
        listed = {*constant.values, *(bits for _, bits in constant.exceptions)}
        if any(math.isnan(ieee.from_bits(type, bits)) for bits in listed):
            note_constant(m, floats.floating(type, math.nan))


def note_stored_among_others(m: Machine, number: Scalar, guard: Term) -> None:
    """A load of another type may read the bits of a constant NaN."""
    if m.has_constant_nans and isinstance(number.type, FloatType):
        m.open_if(guard & _may_be_constant_nan(m, number.value), NAN_BITS)


def note_unchanged(m: Machine, result: Term, operands: Sequence[Term]) -> None:
    """Arithmetic may change a NaN, even where its `result` is the term of an earlier float."""
    note_constant(m, result)
    plain = result.args[0] if result.kind == "fneg" else result
    earlier = [*operands, *(x.args[0] for x in operands if x.kind in ("fneg", "fconvert"))]
    if not plain.is_literal and plain in earlier:
        m.has_merged_nans = True
        if m.memory.loop_depth and NAN_BITS in m.doubts:
            # The op that read a float's bits runs again in the next trip.
            m.open_if(floats.is_nan(result), NAN_BITS)


def has_nan(number: Scalar) -> Term:
    parts = number.parts if isinstance(number.type, ComplexType) else [number]
    return any_of(floats.is_nan(part.value) for part in parts)
