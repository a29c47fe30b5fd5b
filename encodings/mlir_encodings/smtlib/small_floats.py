"""Floats of 8 bits or fewer, which SMT-LIB lacks. Each is carried in an `f32`, by cases."""

import math
from collections.abc import Callable

from mlir_encodings.ir import F32, F64, FloatType
from mlir_encodings.ir.types import SmallFloatType
from mlir_encodings.terms import ieee, small_floats

Define = Callable[[str, str], str]
"""Gives a name to an expression of a sort."""

_CARRIER = "(_ FloatingPoint 8 24)"


def carrier(format: FloatType) -> FloatType:
    """One operation in it, rounded again, is rounded as if once. A fused multiply-add is not."""
    return F32 if isinstance(format, SmallFloatType) else format


def literal(format: FloatType, value: float) -> str:
    wide = carrier(format)
    bits = f"(_ bv{ieee.to_bits(wide, value)} {wide.width})"
    return f"((_ to_fp {wide.exponent_bits} {wide.precision}) {bits})"


def decoded(format: FloatType, bits: str, define: Define) -> str:
    bits = define(f"(_ BitVec {format.width})", bits)
    cases = [literal(format, value) for value in small_floats.values(format)]
    for bit in range(format.width):
        is_set = f"(= ((_ extract {bit} {bit}) {bits}) #b1)"
        pairs = zip(cases[::2], cases[1::2], strict=True)
        cases = [define(_CARRIER, f"(ite {is_set} {one} {zero})") for zero, one in pairs]
    return cases[0]


def rounded(format: FloatType, value: str, define: Define) -> str:
    """`value` may have any format."""
    wide = define("(_ FloatingPoint 11 53)", f"((_ to_fp 11 53) RNE {value})")

    def signed(size: float) -> str:
        below, above = (literal(format, ieee.round_to(format, x)) for x in (-size, size))
        return f"(ite (fp.isNegative {wide}) {below} {above})"

    text = signed(math.inf)
    steps = zip(small_floats.magnitudes(format), small_floats.boundaries(format), strict=True)
    for size, boundary in reversed(list(steps)):
        test = "fp.leq" if ieee.round_to(format, boundary) == size else "fp.lt"
        is_below = f"({test} (fp.abs {wide}) {literal(F64, boundary)})"
        text = define(_CARRIER, f"(ite {is_below} {signed(size)} {text})")
    return f"(ite (fp.isNaN {wide}) {literal(format, math.nan)} {text})"
