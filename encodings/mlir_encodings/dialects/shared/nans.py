"""All NaNs are alike, so nothing may rest on the bits of one."""

from collections.abc import Sequence

from mlir_encodings.ir import ComplexType
from mlir_encodings.machine import Machine
from mlir_encodings.terms import FALSE, TRUE, Term, any_of, floats, ite
from mlir_encodings.terms.core import remembered
from mlir_encodings.values import Scalar

NAN_BITS = "the bits of a NaN are not fixed"


def bits_of(m: Machine, value: Term, matters: Term = TRUE) -> Term:
    """The bit pattern of a float. While that is unknown, solvers let it be that of any NaN."""
    bits = floats.float_bits(value)
    if bits.kind != "to_bits" or m.has_merged_nans:
        m.open_if(matters & floats.is_nan(value), NAN_BITS)
    else:
        m.doubt_if(matters & floats.is_nan(value), NAN_BITS)
        m.open_if(matters & remembered(_is_constant_nan, value), NAN_BITS)
    return bits


def _is_constant_nan(value: Term) -> Term:
    """When `value` comes from one. All those are one term, whatever their bits."""
    if value.kind == "ite":
        return ite(value.args[0], *(remembered(_is_constant_nan, x) for x in value.args[1:]))
    if value.kind in ("fneg", "fabs", "relaxed"):
        return remembered(_is_constant_nan, value.args[0])
    return floats.is_nan(value) if value.is_literal else FALSE


def note_unchanged(m: Machine, result: Term, operands: Sequence[Term]) -> None:
    """Arithmetic may change a NaN, even where its `result` is the term of an earlier float."""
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
