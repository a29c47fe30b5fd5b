"""All NaNs are alike, so nothing may rest on the bits of one."""

from mlir_encodings.ir import ComplexType
from mlir_encodings.machine import Machine
from mlir_encodings.terms import TRUE, Term, any_of, floats
from mlir_encodings.values import Scalar


def bits_of(m: Machine, value: Term, matters: Term = TRUE) -> Term:
    """The bit pattern of a float. While that is unknown, solvers let it be that of any NaN."""
    bits = floats.float_bits(value)
    note = m.doubt_if if bits.kind == "to_bits" and not m.has_merged_nans else m.open_if
    note(matters & floats.is_nan(value), "the bits of a NaN are not fixed")
    return bits


def has_nan(number: Scalar) -> Term:
    parts = number.parts if isinstance(number.type, ComplexType) else [number]
    return any_of(floats.is_nan(part.value) for part in parts)
