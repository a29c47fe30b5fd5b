"""StableHLO and CHLO against XLA, or StableHLO's interpreter where JAX emits no such op."""

import re

import numpy as np
import pytest

from mlir_encodings.ir import F32, F64
from mlir_encodings.registry import encoded_ops
from mlir_encodings.terms import complexes
from support.jax_programs import programs
from support.reading import read_without_mlir
from support.running import POISON, execute

X = "%x = stablehlo.constant dense<[[1, 2, 3], [4, 5, 6]]> : tensor<2x3xi32>"
BY_HAND = {
    "dynamic shapes": (
        "tensor<2x3x2xi32>",
        """%s = stablehlo.constant dense<[3, 2]> : tensor<2xi64>
        %t = stablehlo.constant dense<[2, 3, 2]> : tensor<3xi64>
        %i = stablehlo.dynamic_iota %s, dim = 0 : (tensor<2xi64>) -> tensor<3x2xi32>
        %y = stablehlo.dynamic_reshape %x, %s : (tensor<2x3xi32>, tensor<2xi64>) -> tensor<3x2xi32>
        %z = stablehlo.multiply %i, %y : tensor<3x2xi32>
        %r = stablehlo.dynamic_broadcast_in_dim %z, %t, dims = [1, 2]
          : (tensor<3x2xi32>, tensor<3xi64>) -> tensor<2x3x2xi32>""",
    ),
    "dynamic_pad": (
        "tensor<5x5xi32>",
        """%n = stablehlo.get_dimension_size %x, dim = 1 : (tensor<2x3xi32>) -> tensor<i32>
        %p = stablehlo.constant dense<[1, 0]> : tensor<2xi64>
        %q = stablehlo.constant dense<[1, 2]> : tensor<2xi64>
        %r = stablehlo.dynamic_pad %x, %n, %p, %q, %p : (tensor<2x3xi32>, tensor<i32>,
          tensor<2xi64>, tensor<2xi64>, tensor<2xi64>) -> tensor<5x5xi32>""",
    ),
    "dynamic_gather": (
        "tensor<2x2xi32>",
        """%i = stablehlo.constant dense<[[1, 2], [-3, 0]]> : tensor<2x2xi64>
        %s = stablehlo.constant dense<[1, 2]> : tensor<2xi64>
        %r = "stablehlo.dynamic_gather"(%x, %i, %s) {dimension_numbers = #stablehlo.gather<
          offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0, 1],
          index_vector_dim = 1>}
          : (tensor<2x3xi32>, tensor<2x2xi64>, tensor<2xi64>) -> tensor<2x2xi32>""",
    ),
    "dynamic_conv, reversed": (
        "tensor<1x1x3xi32>",
        """%y = stablehlo.reshape %x : (tensor<2x3xi32>) -> tensor<1x2x3xi32>
        %p = stablehlo.constant dense<[[2, 0]]> : tensor<1x2xi64>
        %r = "stablehlo.dynamic_conv"(%y, %y, %p) {window_reversal = array<i1: true>,
          dimension_numbers = #stablehlo.conv<[b, f, 0]x[o, i, 0]->[b, f, 0]>,
          feature_group_count = 1 : i64, batch_group_count = 1 : i64}
          : (tensor<1x2x3xi32>, tensor<1x2x3xi32>, tensor<1x2xi64>) -> tensor<1x1x3xi32>""",
    ),
    "map, if and power": (
        "tensor<2x3xi32>",
        """%e = stablehlo.constant dense<[[-3, -1, 0], [1, 3, 9]]> : tensor<2x3xi32>
        %r = "stablehlo.map"(%x, %e) ({ ^bb0(%a: tensor<i32>, %b: tensor<i32>):
          %c = stablehlo.compare NE, %a, %b : (tensor<i32>, tensor<i32>) -> tensor<i1>
          %p = "stablehlo.if"(%c) ({
            %n = stablehlo.negate %a : tensor<i32>
            %q = stablehlo.power %n, %b : tensor<i32>
            stablehlo.return %q : tensor<i32>
          }, { stablehlo.return %a : tensor<i32> }) : (tensor<i1>) -> tensor<i32>
          stablehlo.return %p : tensor<i32>
        }) {dimensions = array<i64: 0, 1>}
          : (tensor<2x3xi32>, tensor<2x3xi32>) -> tensor<2x3xi32>""",
    ),
}
TEXT = "// -----\n".join(
    f"// {name}\nfunc.func @main() -> {type} {{\n{X}\n{body}\nreturn %r : {type}\n}}\n"
    for name, (type, body) in BY_HAND.items()
)
ONLY_AGAINST_LOWERINGS = [
    "batch_norm_grad", "batch_norm_inference", "batch_norm_training", "broadcast", "custom_call",
    "dot", "logistic", "real_dynamic_slice", "torch_index_select",
]  # fmt: skip
"""tests/soundness/test_stablehlo.py compares most of these with what IREE lowers them to."""
ROUNDED = re.compile(r"single|double|complex|(atan2|pow|cbrt|rsqrt) float")


def _read(text):
    return read_without_mlir(text)[0].module


def _held(array):
    """As the machine holds it: integers as signed, and a complex number as its bits."""
    array = np.asarray(array)
    if array.dtype.kind == "c":
        format = F32 if array.itemsize == 8 else F64
        return np.frompyfunc(lambda z: complexes.to_bits(format, z.real, z.imag), 1, 1)(array)
    if array.dtype.kind == "u":
        return array.view(f"i{array.itemsize}").tolist()
    return (-array.astype(int) if array.dtype.kind == "b" else array).tolist()


def _agree(name, ours, theirs):
    if theirs.dtype.kind == "c":
        format = F32 if theirs.itemsize == 8 else F64
        ours = [complex(*complexes.from_bits(format, bits)) for bits in ours]
    elif theirs.dtype.kind != "f":
        return ours == _held(theirs)
    ours = np.array(ours, theirs.dtype)
    if ROUNDED.search(name):
        tolerance = 1e-12 if "double" in name else 2e-5
        return np.allclose(ours, theirs, tolerance, tolerance / 100, equal_nan=True)
    signs = np.signbit([ours.real, theirs.real]) | np.isnan(theirs.real)
    return np.array_equal(ours, theirs, equal_nan=True) and np.array_equal(*signs)


def test_each_op_gives_what_an_execution_gives():
    wrong = {}
    for name, (text, arguments, expected) in programs(TEXT).items():
        outcome = execute(_read(text), *map(_held, arguments), function="main")
        pairs = zip(outcome.results or [], expected, strict=not outcome.ub)
        if outcome.ub or not all(_agree(name, *pair) for pair in pairs):
            wrong[name] = outcome.ub or outcome.results, expected
    assert not wrong


def test_batch_norm_grad_is_the_gradient():
    name, (x, f) = "a norm's gradients, double", ("tensor<3x4xf64>", "tensor<4xf64>")
    text = f"""func.func @f(%x: {x}, %s: {f}, %m: {f}, %v: {f}, %g: {x}) -> ({x}, {f}, {f}) {{
      %r:3 = "stablehlo.batch_norm_grad"(%x, %s, %m, %v, %g)
        {{epsilon = 0.25 : f32, feature_index = 1}} : ({x}, {f}, {f}, {f}, {x}) -> ({x}, {f}, {f})
      return %r#0, %r#1, %r#2 : {x}, {f}, {f}
    }}"""
    _, (given, scale, above), expected = programs(TEXT)[name]
    results = execute(_read(text), given, scale, given.mean(0), given.var(0), above).results
    assert all(_agree(name, *pair) for pair in zip(results, expected, strict=True))


def test_no_op_goes_without_an_execution():
    texts = "".join(text for text, _, _ in programs(TEXT).values())
    names = [name for name in encoded_ops() if name.startswith("stablehlo.")]
    left = [name.partition(".")[2] for name in names if f'"{name}"' not in texts]
    assert left == ONLY_AGAINST_LOWERINGS


@pytest.mark.parametrize(
    "name, arguments, reason",
    [
        ("div signed", ([1] * 12, [POISON] * 12), "the divisor is poison"),
        ("slice at 1", (np.zeros((3, 4)), POISON), "poison is used as an index"),
        ("case", (POISON, [0, 0, 0]), "poison is used as a branch condition"),
    ],
)
def test_poison_that_steers_is_ub(name, arguments, reason):
    assert execute(_read(programs(TEXT)[name][0]), *arguments, function="main").ub == reason
