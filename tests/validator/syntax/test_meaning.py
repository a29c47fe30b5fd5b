"""The IR holds what the user's text says."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlir_encodings.ir import F16, F32, DialectAttribute, FloatBits
from mlir_validator.syntax import Text, parse_xdsl, text_of_xdsl_module
from mlir_validator.syntax.grammar.constants import float_bits


def named(module, name):
    return [op for op in module.walk() if op.name == name]


def applied(expression):
    return f"%r = affine.apply affine_map<(d)[s] -> ({expression})>(%x)[%x]"


def function(*lines):
    return "\n".join(["func.func @f(%x: index, %m: memref<?xi8>) {", *lines, "return }"])


@pytest.mark.parametrize(
    ("written", "tree"),
    [
        ("d + ((d floordiv s) * s - 1)", "(d0 + (((d0 floordiv s0) * s0) - 1))"),
        ("((s ceildiv 3) * 6) ceildiv s", "(((s0 ceildiv 3) * 6) ceildiv s0)"),
        ("d * (s ceildiv 2)", "(d0 * (s0 ceildiv 2))"),
        ("3 - d - s", "((3 - d0) - s0)"),
        ("-d floordiv 2", "((d0 * -1) floordiv 2)"),
        ("d -2 * s mod 3", "(d0 - ((2 * s0) mod 3))"),
    ],
)
def test_affine_maps_are_not_simplified(read, written, tree):
    (op,) = named(read(function(applied(written))), "affine.apply")
    assert str(op.attributes["map"].results[0]) == tree


def test_two_maps_that_mlir_confuses_stay_apart(read):
    text = "#0 = affine_map<(d)[s] -> (d + ((d floordiv s) * s - 1))>\n" + function(
        applied("d mod s"), "%q = affine.apply #0(%x)[%x]"
    )
    maps = [op.attributes["map"] for op in named(read(text), "affine.apply")]
    assert [each.results[0].operator for each in maps] == ["mod", "+"]


def test_subscripts_are_not_simplified(read):
    load = "%v = affine.load %m[((symbol(%x) ceildiv 3) * 6) ceildiv symbol(%x)] : memref<?xi8>"
    (op,) = named(read(function(load)), "affine.load")
    assert str(op.attributes["map"].results[0]) == "(((s0 ceildiv 3) * 6) ceildiv s0)"


@given(st.floats(allow_nan=False) | st.floats(allow_nan=False, width=32) | st.floats(-7e4, 7e4))
def test_floats_round_as_numpy_rounds(value):
    with np.errstate(over="ignore"):
        assert float_bits(value, F32) == np.float32(value).view(np.uint32)
        assert float_bits(value, F16) == np.float16(value).view(np.uint16)


@pytest.mark.parametrize(
    ("constant", "values", "exceptions"),
    [
        ("dense<[-1, 2]> : tensor<2xi8>", (255, 2), ()),
        ("dense<-0.0> : tensor<1000000000000xbf16>", (0x8000,), ()),
        ('dense<"0x05"> : tensor<3xi1>', (1, 0, 1), ()),
        ("dense_resource<w> : tensor<2xi16>", (1, 0xFFFE), ()),
        ("sparse<[[1, 2]], [1.0]> : tensor<2x3xf16>", (0,), ((5, 0x3C00),)),
    ],
)
def test_constants_are_bit_patterns(read, constant, values, exceptions):
    resources = '{-# dialect_resources: {builtin: {w: "0x020000000100FEFF"}} #-}'
    module = read(function(f"%c = arith.constant {constant}") + resources)
    found = named(module, "arith.constant")[0].attributes["value"]
    assert (found.values, found.exceptions) == (values, exceptions)


def test_a_nan_keeps_its_payload_and_an_elided_resource_has_no_values(read):
    elided = "%e = arith.constant dense_resource<__elided__> : tensor<2xi8>"
    ops = named(read(function("%c = arith.constant 0x7FA00001 : f32", elided)), "arith.constant")
    assert ops[0].attributes["value"] == FloatBits(0x7FA00001, F32)
    assert ops[1].attributes["value"] == DialectAttribute("dense_resource", "__elided__")


def test_names_and_places_are_the_users(read):
    module = read(
        '\ufeff#loc1 = loc("other.py":70:7) // café\r\n'
        "func.func @f(%first: i8 loc(#loc1)) {\r\n"
        '\t%low, %high = arith.mulsi_extended %first, %first : i8 loc("x)":9:9)\r\n'
        "  %both:2 = arith.mului_extended %low, %high : i8 loc(fused[#loc1])\r\n"
        "  return }"
    )
    (op,) = named(module, "arith.mului_extended")
    assert str(op.location) == "input.mlir:4:13"
    assert [value.name for value in op.operands + op.results] == [
        "%low", "%high", "%both#0", "%both#1",
    ]  # fmt: skip
    assert named(module, "func.func")[0].body().arguments[0].name == "%first"


def test_a_trip_through_xdsl_keeps_a_maps_meaning(read):
    _, module = parse_xdsl(Text("input.mlir", function(applied("3 - d * (s ceildiv 2)"))))
    (op,) = named(read(text_of_xdsl_module(module)), "affine.apply")
    assert str(op.attributes["map"].results[0]) == "(3 + ((d0 * (s0 ceildiv 2)) * -1))"
