"""The float arithmetic against numpy, and against exact fractions where numpy has no answer."""

import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from mlir_encodings.ir import BF16, F16, F32, F64
from mlir_encodings.terms import ieee
from support.expressions import NUMPY_TYPES, same

examples = settings(max_examples=300, deadline=None, derandomize=True, database=None)


@pytest.fixture(autouse=True)
def _quiet_numpy():
    with np.errstate(all="ignore"):
        yield


def decoded(format, bits):
    if format is BF16:
        return decoded(F32, bits << 16)
    return float(np.array(bits, dtype=f"u{format.width // 8}").view(NUMPY_TYPES[format]))


@pytest.mark.parametrize("format", [F16, BF16], ids=str)
def test_every_short_bit_pattern_decodes_and_encodes(format):
    for bits in range(2**16):
        value = ieee.from_bits(format, bits)
        assert same(value, decoded(format, bits))
        assert math.isnan(value) or ieee.to_bits(format, value) == bits


@examples
@given(st.sampled_from([F32, F64]), st.data())
def test_long_bit_patterns_decode_and_encode(format, data):
    value = data.draw(st.floats(width=format.width))
    assert same(decoded(format, ieee.to_bits(format, value)), value)
    assert same(ieee.from_bits(format, ieee.to_bits(format, value)), value)


@examples
@given(st.sampled_from([F16, F32]), st.floats() | st.floats(-7e4, 7e4) | st.floats(-1e-37, 1e-37))
def test_rounding_agrees_with_numpy(format, value):
    assert same(ieee.round_to(format, value), NUMPY_TYPES[format](value))


@examples
@given(st.sampled_from([F16, BF16, F32, F64]), st.data())
def test_ties_go_to_even_and_all_else_to_the_nearest(format, data):
    last = ieee.to_bits(format, ieee.largest(format))
    bits = data.draw(st.integers(0, last) | st.sampled_from([0, 1, last]))
    below, above = decoded(format, bits), decoded(format, bits + 1)
    top = Fraction(2) ** 2 ** (format.exponent_bits - 1) if bits == last else Fraction(above)
    middle, hair = (Fraction(below) + top) / 2, Fraction(1, 2**1200)
    even = above if bits % 2 else below
    for exact, expected in [(middle - hair, below), (middle, even), (middle + hair, above)]:
        assert same(ieee.round_exact(format, exact), expected)
        assert same(ieee.round_exact(format, -exact), -expected)
    assert format is F64 or same(ieee.round_to(format, float(middle)), even)


@examples
@given(st.sampled_from(list(NUMPY_TYPES)), st.data())
def test_arithmetic_agrees_with_numpy(format, data):
    a, b = (data.draw(st.floats(width=format.width)) for _ in range(2))
    x, y = map(NUMPY_TYPES[format], (a, b))
    for ours, theirs in [
        (a + b, x + y),
        (a * b, x * y),
        (ieee.divide(a, b), x / y),
        (ieee.remainder(a, b), np.fmod(x, y)),
        (ieee.square_root(a), np.sqrt(x)),
        (ieee.fused_multiply_add(format, a, b, -0.0), x * y),
        (ieee.fused_multiply_add(format, a, 1.0, b), x + y),
        (ieee.round_to_integral(a, "RNE"), np.rint(x)),
    ]:
        assert same(ieee.round_to(format, ours), theirs)


def test_fma_rounds_once():
    nearly_one = 1 + 2.0**-23
    assert ieee.fused_multiply_add(F32, nearly_one, nearly_one, -(1 + 2.0**-22)) == 2.0**-46


@pytest.mark.parametrize(
    ("value", "expected"), [(0.5, 1.0), (-2.5, -3.0), (-0.25, -0.0), (0.49999999999999994, 0.0)]
)
def test_rounding_half_away(value, expected):
    assert same(ieee.round_to_integral(value, "RNA"), expected)
