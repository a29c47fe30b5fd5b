"""StableHLO against what IREE lowers it to. Each lowering must also fail a twin of its source."""

import re
import subprocess

import pytest

from mlir_validator import validate
from support.needs import need_tool
from support.reading import read_without_mlir

LOWERING = ["--inline", "--iree-stablehlo-input-transformation-pipeline"]
ADD = """({ ^bb0(%p: tensor<i32>, %q: tensor<i32>):
  %s = stablehlo.add %p, %q : tensor<i32>
  stablehlo.return %s : tensor<i32> })"""
LESS = """({ ^bb0(%p: tensor<i8>, %q: tensor<i8>):
  %s = stablehlo.compare LT, %p, %q : (tensor<i8>, tensor<i8>) -> tensor<i1>
  stablehlo.return %s : tensor<i1> })"""
ZERO = "%z = stablehlo.constant dense<0> : tensor<i32>\n"

# name: the types of %a, %b and so on; the result's; the body; and what the twin changes.
CASES = {
    "divide": (
        "tensor<?xi8>, tensor<?xi8>", "tensor<?xi8>",
        "%r = stablehlo.divide %a, %b : tensor<?xi8>", ("divide", "remainder"),
    ),
    "unsigned": (
        "tensor<9xui8>, tensor<9xui8>", "tensor<9xui8>",
        "%r = stablehlo.shift_right_arithmetic %a, %b : tensor<9xui8>", ("arithmetic", "logical"),
    ),
    "logistic": (
        "tensor<4xf32>", "tensor<4xf32>",
        "%r = stablehlo.logistic %a : tensor<4xf32>", ("logistic", "tanh"),
    ),
    "erf": (
        "tensor<4xf16>", "tensor<4xf16>",
        "%r = chlo.erf %a : tensor<4xf16> -> tensor<4xf16>", ("erf ", "erfc "),
    ),
    "asinh": (
        "tensor<4xf32>", "tensor<4xf32>",
        "%r = chlo.asinh %a : tensor<4xf32> -> tensor<4xf32>", ("asinh ", "acosh "),
    ),
    "dot": (
        "tensor<?x6xf32>, tensor<6x6xf32>", "tensor<?x6xf32>",
        """%t = stablehlo.transpose %b, dims = [1, 0] : (tensor<6x6xf32>) -> tensor<6x6xf32>
        %r = stablehlo.dot %a, %t : (ARGUMENTS) -> RESULT""", ("%a, %t", "%a, %b"),
    ),
    "convolution": (
        "tensor<1x56x56x8xf32>, tensor<3x3x1x8xf32>", "tensor<1x28x28x8xf32>",
        """%r = stablehlo.convolution(%a, %b) dim_numbers = [b, 0, 1, f]x[0, 1, i, o]->[b, 0, 1, f],
          window = {stride = [2, 2], pad = [[0, 1], [1, 0]]}
          {batch_group_count = 1 : i64, feature_group_count = 8 : i64} : (ARGUMENTS) -> RESULT""",
        ("[0, 1], [1, 0]", "[1, 0], [1, 0]"),
    ),
    "broadcast": (
        "tensor<2xi8>", "tensor<2x2xi8>",
        "%r = stablehlo.broadcast %a, sizes = [2] : (ARGUMENTS) -> RESULT",
        ("broadcast %a, sizes = [2]", "broadcast_in_dim %a, dims = [0]"),
    ),
    "real_dynamic_slice": (
        "tensor<8xi8>", "tensor<3xi8>",
        """%s = stablehlo.constant dense<1> : tensor<1xi32>
        %e = stablehlo.constant dense<6> : tensor<1xi32>
        %t = stablehlo.constant dense<2> : tensor<1xi32>
        %r = stablehlo.real_dynamic_slice %a, %s, %e, %t
          : (tensor<8xi8>, tensor<1xi32>, tensor<1xi32>, tensor<1xi32>) -> RESULT""",
        ("dense<1>", "dense<0>"),
    ),
    "torch_index_select": (
        "tensor<2x2xi8>, tensor<2xi32>", "tensor<2x2xi8>",
        """%r = "stablehlo.torch_index_select"(%a, %b) {dim = 1 : i64, batch_dims = 0 : i64}
          : (ARGUMENTS) -> RESULT""", ("dim = 1", "dim = 0"),
    ),
    "cumulative_sum": (
        "tensor<70xi32>", "tensor<70xi32>",
        f"""{ZERO}%r = "stablehlo.reduce_window"(%a, %z) {ADD}
          {{padding = dense<[[69, 0]]> : tensor<1x2xi64>, window_dimensions = array<i64: 70>}}
          : (tensor<70xi32>, tensor<i32>) -> RESULT""", ("[69, 0]", "[68, 1]"),
    ),
    "scatter": (
        "tensor<4xi32>, tensor<3xi32>", "tensor<4xi32>",
        f"""%i = stablehlo.constant dense<[[1], [3], [1]]> : tensor<3x1xi32>
        %r = "stablehlo.scatter"(%a, %i, %b) {ADD} {{scatter_dimension_numbers =
          #stablehlo.scatter<inserted_window_dims = [0], scatter_dims_to_operand_dims = [0],
          index_vector_dim = 1>}} : (tensor<4xi32>, tensor<3x1xi32>, tensor<3xi32>) -> RESULT""",
        ("[3]", "[4]"),
    ),
    "sort": (
        "tensor<3xi8>", "tensor<3xi8>",
        f'%r = "stablehlo.sort"(%a) {LESS} {{dimension = 0}} : (ARGUMENTS) -> RESULT',
        ("compare LT", "compare GT"),
    ),
}  # fmt: skip


def function(name, arguments, result, body):
    types = zip("abcde", re.findall(r"tensor<.*?>", arguments), strict=False)
    listed = ", ".join(f"%{letter}: {type}" for letter, type in types)
    body = body.replace("ARGUMENTS", arguments).replace("RESULT", result)
    return f"func.func @{name}({listed}) -> {result} {{\n{body}\nreturn %r : {result}\n}}\n"


def lowered(text):
    command = [need_tool("iree-opt"), *LOWERING]
    return subprocess.run(command, input=text, capture_output=True, text=True, check=True).stdout


def verdicts(source, target, **options):
    need_tool("iree-opt")
    report = validate(source, target, timeout=60, **options)
    assert report.functions, report.reason
    return {each.name: each.verdict for each in report.functions}


def test_lowerings_are_proved_and_their_twins_refuted():
    source = "".join(function(name, *case[:3]) for name, case in CASES.items())
    twins = "".join(function(name, *x[:2], x[2].replace(*x[3])) for name, x in CASES.items())
    target = lowered(source)
    assert verdicts(source, target) == dict.fromkeys(CASES, "proved")
    assert verdicts(twins, target) == dict.fromkeys(CASES, "counterexample")


def test_what_is_defined_here_is_not_in_arith():
    cases = {
        "divide": ("divide %a, %a", "divsi %a, %a"),
        "shift": ("shift_left %a, %a", "shli %a, %a"),
    }
    source, target = (
        "".join(
            function(name, "tensor<1xi8>", "tensor<1xi8>", f"%r = {dialect}.{ops[at]} : RESULT")
            for name, ops in cases.items()
        )
        for at, dialect in enumerate(("stablehlo", "arith"))
    )
    convert = "convert", "tensor<1xf32>", "tensor<1xi8>"
    source += function(*convert, "%r = stablehlo.convert %a : (ARGUMENTS) -> RESULT")
    target += function(*convert, "%r = arith.fptosi %a : ARGUMENTS to RESULT")
    assert verdicts(source, target) == dict.fromkeys([*cases, "convert"], "counterexample")


def test_a_target_may_not_add_a_promise_or_a_freedom():
    (*types, scatter, _), two = CASES["scatter"], "tensor<2xi8>"
    pairs = """%s, %r = "stablehlo.sort"(%a, %b) ({
      ^bb0(%p: tensor<i8>, %q: tensor<i8>, %u: tensor<i8>, %v: tensor<i8>):
      %l = stablehlo.compare LT, %p, %q : (tensor<i8>, tensor<i8>) -> tensor<i1>
      stablehlo.return %l : tensor<i1> }) {is_stable = true} : (ARGUMENTS) -> (ARGUMENTS)"""
    call = "stablehlo.custom_call @log(%a) {has_side_effect = true} : (ARGUMENTS) -> ()\n"
    negate = "%r = stablehlo.negate %a : RESULT"
    cases = {
        "unique": (*types, scatter, scatter.replace(">}", ">, unique_indices = true}")),
        "sorted": (*types, scatter, scatter.replace(">}", ">, indices_are_sorted = true}")),
        "stable": (f"{two}, {two}", two, pairs, pairs.replace("true", "false")),
        "custom_call": ("tensor<i8>", "tensor<i8>", call + negate, negate),
    }  # fmt: skip
    careful, free = ("".join(function(n, *x[:2], x[at]) for n, x in cases.items()) for at in (2, 3))
    assert verdicts(careful, free) == dict.fromkeys(cases, "counterexample")


def test_an_initial_value_that_is_not_neutral_may_count_twice():
    reduce = f"""{ZERO}%t = "stablehlo.reduce"(%a, START) {ADD} {{dimensions = array<i64: 0>}}
      : (tensor<4xi32>, tensor<i32>) -> RESULT
    %r = stablehlo.add %t, REST : RESULT"""
    after, within = (
        function("f", "tensor<4xi32>, tensor<i32>", "tensor<i32>", body)
        for body in (
            reduce.replace("START", "%z").replace("REST", "%b"),
            reduce.replace("START", "%b").replace("REST", "%z"),
        )
    )
    assert verdicts(within, after) == {"f": "proved"}
    assert verdicts(after, within) == {"f": "unknown"}


@pytest.mark.parametrize("op", ["stablehlo.abs %a", "chlo.conj %a : tensor<i8> ->"])
def test_without_a_tool_the_message_says_what_to_install(op, monkeypatch):
    monkeypatch.setattr("mlir_validator.syntax.readers.front_ends", list)
    [error] = read_without_mlir(function("f", "tensor<i8>", "tensor<i8>", f"%r = {op} : RESULT"))
    assert "pip install 'mlir-validator[iree]'" in error.message
    assert "to read StableHLO" in error.message
    assert error.location.line == 2
