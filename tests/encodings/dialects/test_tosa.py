import math

import pytest

from mlir_validator import validate
from mlir_validator.syntax import Text, read_program
from mlir_validator.syntax.printer import print_op
from support.lowering import compiled, verdicts
from support.reading import read_without_mlir
from support.runner import assert_agrees_with_runner
from support.running import execute
from support.snippets import sample
from support.tosa import CASES, LARGE, RESCALING, TO_LINALG, Z8, Z32, Z, argument_types, one_op

NAN, INF, LEAST, MOST = math.nan, math.inf, -(2**31), 2**31 - 1
SHIFTS = [[0, 1, 2], [3, 5, 7]]
GIVEN = {
    "pow": {0: [[0.5], [3.0]]},
    "gather": {1: [[7, 0, 3], [2, 2, 1]]},
    "scatter": {1: [[5, 0]]},
    "logical_left_shift": {1: SHIFTS},
    "logical_right_shift": {1: SHIFTS},
    "arithmetic_right_shift": {0: [[-32768, 32767, -2], [1004, -1008, 64]], 1: SHIFTS},
    "maximum__ignore": {0: [[NAN, 1.0, NAN]] * 2, 1: [[2.0, NAN, NAN]] * 2},
    "clamp__ignore": {0: [[NAN, INF, -INF]] * 2},
    "argmax__ignore": {0: [[NAN, 1.0, 1.0], [NAN] * 3]},
    "reduce_max__ignore": {0: [[NAN, 1.0, -1.0], [NAN] * 3]},
    "table__wide": {0: [[-32768, 32767, 0], [129, -1, 5000]]},
    "negate__zero_points": {0: [[-128, 127, 0], [35, 36, -100]]},
    **{f"cast__f32_{to}": {0: [[2.5, -3.5, 127.5], [3e9, -INF, -0.6]]} for to in ("i8", "i32")},
    **{
        f"cast__f16_{to}": {0: [[2.5, INF, 32768.0], [-65504.0, -INF, 0.5]]}
        for to in ("i16", "i32")
    },
    **{f"rescale__{x}": {0: [[1, -3, 9999], [-70000, 2**27, 6]]} for x in ("down", "twice")},
}
WITHOUT_A_PROOF = {
    "reduce_max", "reduce_min", "reduce_max__ignore", "max_pool2d__float", "max_pool2d__ignore",
    "argmax", "argmax__ignore", "argmax__int", "transpose_conv2d__float_strided",
    "clamp__unsigned",
}  # fmt: skip


def test_each_op_agrees_with_its_lowering_when_run():
    cases = {name: text for name, text in CASES.items() if "ui8" not in text}
    calls = []
    for name, text in cases.items():
        given = GIVEN.get(name, GIVEN.get(name.partition("__")[0], {}))
        types = enumerate(argument_types(text))
        calls.append((name, *(given.get(at) or sample(type, at) for at, type in types)))
    text = "".join(cases.values())
    assert_agrees_with_runner(text, calls, lowered=compiled(text, TO_LINALG), tolerance=1e-6)


@pytest.mark.parametrize("cases", [CASES, LARGE], ids=["small", "large"])
def test_the_lowering_is_proved(cases):
    text = "".join(x for name, x in cases.items() if cases is LARGE or name not in WITHOUT_A_PROOF)
    found = verdicts(text, compiled(text, TO_LINALG), timeout=300)
    assert {name: verdict for name, verdict in found.items() if verdict != "proved"} == {}


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("conv2d__int", "arith.constant -2 : i32", "arith.constant -1 : i32"),
        ("conv2d__float", "low[0, 1, 1, 0] high[0, 1, 1, 0]", "low[0, 0, 1, 0] high[0, 2, 1, 0]"),
        ("add", "arith.cmpi eq", "arith.cmpi ne"),
        ("reduce_sum__int", "arith.addi", "arith.maxsi"),
        ("table", "arith.constant 127 : i32", "arith.constant 63 : i32"),
        ("reverse", "arith.constant 1 : index", "arith.constant 0 : index"),
    ],
)
def test_a_wrong_lowering_is_not_proved(name, right, wrong):
    lowered = compiled(LARGE[name], TO_LINALG)
    assert right in lowered
    report = validate(LARGE[name], lowered.replace(right, wrong), method="prove", timeout=300)
    assert report.verdict == "unknown"


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (CASES["reduce_max"], {}),
        (
            one_op(
                "max_pool2d",
                "1x7x7x512xf32",
                "1x1x1x512xf32",
                kernel=[7, 7],
                stride=[1, 1],
                pad=[0] * 4,
            ),
            {},
        ),
        (CASES["clamp__unsigned"], {}),
        (CASES["argmax__int"], {}),
        (CASES["argmax"], {"order": "sequential"}),
        (
            one_op(
                "resize",
                "1x2x2x1xi8",
                [4, 2, 1, 1],
                [-1, 0],
                [1, 0],
                "1x4x2x1xi32",
                mode="BILINEAR",
            ),
            {},
        ),
    ],
    ids=[
        "finite-seed",
        "finite-padding",
        "unsigned-bound",
        "ties",
        "argmax-seed",
        "negative-offset",
    ],
)
def test_where_mlir_22_departs_from_the_specification(source, options):
    report = validate(source, compiled(source, TO_LINALG), timeout=300, **options)
    assert report.verdict == "counterexample"


def test_no_counterexample_rests_on_how_a_resize_rounds():
    source = one_op(
        "resize", "1x2x1x1xf32", [4, 2, 1, 1], [-1, 0], [1, 0], "1x4x1x1xf32", mode="BILINEAR"
    )
    lowered = compiled(source, TO_LINALG)
    assert validate(source, lowered, method="run").verdict == "unknown"
    assert (
        validate(source, lowered.replace("addf", "subf"), method="run").verdict == "counterexample"
    )


def rescale(shift, multiplier=2**30):
    operands = f"{multiplier}:1xi32", f"{shift}:1xi8", Z32, Z32
    return one_op("rescale", "1xi32", *operands, "1xi32", **RESCALING)


N = "1xi32"


@pytest.mark.parametrize(
    ("text", "defined", "undefined"),
    [
        (one_op("add", N, N, N), ([MOST], [0]), ([MOST], [1])),
        (one_op("sub", N, N, N), ([-1], [LEAST]), ([0], [LEAST])),
        (one_op("abs", N, N), ([LEAST + 1],), ([LEAST],)),
        (one_op("negate", N, Z32, Z32, N), ([LEAST + 1],), ([LEAST],)),
        (one_op("intdiv", N, N, N), ([LEAST], [1]), ([LEAST], [-1])),
        (one_op("mul", N, N, "1xi8", N), ([MOST], [4], [0]), ([MOST], [4], [1])),
        (one_op("logical_left_shift", N, N, N), ([1], [31]), ([1], [32])),
        (one_op("pow", *["1xf32"] * 3), ([0.0], [2.0]), ([-1.0], [2.0])),
        (one_op("cast", "1xf32", N), ([INF],), ([NAN],)),
        (rescale(8), ([127],), ([128],)),
        (one_op("reduce_sum", "3xi32", N, axis=0), ([MOST, -1, 1],), ([MOST, 1, -1],)),
        (one_op("add", *["?xf32"] * 3), ([1.0], [1.0, 2.0]), ([1.0] * 3, [1.0, 2.0])),
        (one_op("exp", "?xf32", "?xf32"), ([1.0],), ([],)),
        (one_op("slice", "?xi32", [1], [1], N), ([1, 2],), ([1],)),
        (
            one_op("gather", "1x2x1xi8", "1x1xi32", "1x1x1xi8"),
            ([[[1], [2]]], [[1]]),
            ([[[1], [2]]], [[2]]),
        ),
        (
            one_op("scatter", "1x2x1xi8", "1x2xi32", "1x2x1xi8", "1x2x1xi8"),
            ([[[1], [2]]], [[1, 0]], [[[3], [4]]]),
            ([[[1], [2]]], [[1, 1]], [[[3], [4]]]),
        ),
        (
            one_op(
                "conv2d",
                "1x1x1x1xi8",
                "1x1x1x1xi8",
                N,
                Z8,
                Z8,
                "1x1x1x1xi32",
                pad=[0] * 4,
                stride=[1, 1],
                dilation=[1, 1],
                acc_type="i32",
            ),
            ([[[[1]]]], [[[[-1]]]], [MOST]),
            ([[[[1]]]], [[[[1]]]], [MOST]),
        ),
    ],
    ids=lambda value: (
        value.split('%r = "tosa.')[1].partition('"')[0] if isinstance(value, str) else ""
    ),
)
def test_a_failed_require_is_ub(text, defined, undefined):
    assert execute(text, *defined).ub is None
    assert execute(text, *undefined).ub is not None


def test_a_maximum_may_give_either_zero():
    T = "tensor<2xf32>"
    tosa = one_op("maximum", "2xf32", "2xf32", "2xf32")
    exact = f"""func.func @f(%a: {T}, %b: {T}) -> {T} {{
      %r = arith.maximumf %a, %b : {T}
      return %r : {T}
    }}"""
    assert validate(tosa, exact).verdict == "proved"
    assert validate(exact, tosa).verdict == "counterexample"


CONTROL = """
func.func @f(%n: tensor<i32>, %x: tensor<2xi32>) -> tensor<2xi32> {
  %zero = "tosa.const"() {values = dense<0> : tensor<i32>} : () -> tensor<i32>
  %one = "tosa.const"() {values = dense<1> : tensor<i32>} : () -> tensor<i32>
  %last:2 = "tosa.while_loop"(%zero, %x) ({
  ^bb0(%i: tensor<i32>, %y: tensor<2xi32>):
    %more = tosa.greater %n, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  }, {
  ^bb0(%i: tensor<i32>, %y: tensor<2xi32>):
    %next = tosa.add %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %is_second = tosa.equal %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i1>
    %z = "tosa.cond_if"(%is_second, %y) ({
    ^bb0(%a: tensor<2xi32>):
      %b = tosa.reverse %a {axis = 0 : i32} : (tensor<2xi32>) -> tensor<2xi32>
      tosa.yield %b : tensor<2xi32>
    }, {
    ^bb0(%a: tensor<2xi32>):
      %b = tosa.add %a, %x : (tensor<2xi32>, tensor<2xi32>) -> tensor<2xi32>
      tosa.yield %b : tensor<2xi32>
    }) : (tensor<i1>, tensor<2xi32>) -> tensor<2xi32>
    tosa.yield %next, %z : tensor<i32>, tensor<2xi32>
  }) : (tensor<i32>, tensor<2xi32>) -> (tensor<i32>, tensor<2xi32>)
  return %last#1 : tensor<2xi32>
}"""


def test_control_flow_agrees_with_execution():
    calls = [("f", n, [1, 10]) for n in (0, 1, 3)]
    outcomes = assert_agrees_with_runner(CONTROL, calls, lowered=compiled(CONTROL, TO_LINALG))
    assert outcomes[-1].results == [[21, 12]]


def test_shapes_are_computed():
    S, T = "!tosa.shape<1>", "tensor<?x?xi8>"
    binary = f"({S}, {S}) -> {S}"
    text = f"""func.func @f(%x: {T}) -> {T} {{
      %two = "tosa.const_shape"() {{values = dense<2> : tensor<1xindex>}} : () -> {S}
      %rows = "tosa.dim"(%x) {{axis = 0 : i32}} : ({T}) -> {S}
      %columns = "tosa.dim"(%x) {{axis = 1 : i32}} : ({T}) -> {S}
      %half = "tosa.div_ceil_shape"(%rows, %two) : {binary}
      %log = "tosa.log2_floor_shape"(%columns) : ({S}) -> {S}
      %power = "tosa.exp2_shape"(%log) : ({S}) -> {S}
      %size = "tosa.concat_shape"(%half, %power) : ({S}, {S}) -> !tosa.shape<2>
      %none = "tosa.sub_shape"(%size, %size) : (!tosa.shape<2>, !tosa.shape<2>) -> !tosa.shape<2>
      %r = "tosa.slice"(%x, %none, %size) : ({T}, !tosa.shape<2>, !tosa.shape<2>) -> {T}
      return %r : {T}
    }}"""
    assert execute(text, [[1, 2, 3], [4, 5, 6], [7, 8, 9]]).results == [[[1, 2], [4, 5]]]


OLD_FORMS = """
func.func @f(%x: tensor<1x4x4x2xi8>, %w: tensor<3x2x2x2xi8>, %b: tensor<3xi32>) -> tensor<6x4xi8> {
  %pad = "tosa.const"() {value = dense<[[0, 0], [1, 0], [0, 1], [0, 0]]> : tensor<4x2xi32>}
    : () -> tensor<4x2xi32>
  %0 = "tosa.pad"(%x, %pad) {quantization_info = #tosa.pad_quant<input_zp = 3>}
    : (tensor<1x4x4x2xi8>, tensor<4x2xi32>) -> tensor<1x5x5x2xi8>
  %1 = "tosa.conv2d"(%0, %w, %b) {
    pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 2, 2>, dilation = array<i64: 1, 1>,
    quantization_info = #tosa.conv_quant<input_zp = 3, weight_zp = -1>
  } : (tensor<1x5x5x2xi8>, tensor<3x2x2x2xi8>, tensor<3xi32>) -> tensor<1x2x2x3xi32>
  %2 = "tosa.rescale"(%1) {
    input_zp = 0 : i32, output_zp = -5 : i32, multiplier = array<i32: 1518500250>,
    shift = array<i8: 38>, scale32 = true, double_round = true, per_channel = false
  } : (tensor<1x2x2x3xi32>) -> tensor<1x2x2x3xi8>
  %3 = "tosa.clamp"(%2) {min_int = -5, max_int = 300, min_fp = 0.0 : f32, max_fp = 0.0 : f32}
    : (tensor<1x2x2x3xi8>) -> tensor<1x2x2x3xi8>
  %4 = "tosa.reshape"(%3) {new_shape = array<i64: -1, 4>} : (tensor<1x2x2x3xi8>) -> tensor<3x4xi8>
  %5 = "tosa.tile"(%4) {multiples = array<i64: 2, 1>} : (tensor<3x4xi8>) -> tensor<6x4xi8>
  return %5 : tensor<6x4xi8>
}"""


def test_the_forms_of_mlir_19():
    lowering = TO_LINALG.replace("tosa-optional-decompositions,", "")
    lowered = compiled(OLD_FORMS, lowering, "--mlir-print-op-generic", tool="mlir-opt-19")
    assert validate(OLD_FORMS, lowered).verdict == "proved"
    wrong = OLD_FORMS.replace("weight_zp = -1", "weight_zp = 1")
    assert validate(wrong, lowered, method="prove").verdict == "unknown"


def test_an_op_that_no_release_accepts_is_an_error():
    text = one_op("add", "2xf32", "3xf32", "3xf32")
    report = validate(text, text)
    assert report.verdict == "error"
    assert ":2:" in report.reason


def test_arithmetic_on_unsigned_types_is_unsupported():
    source = one_op("maximum", *["2xui8"] * 3)
    assert validate(source, source.replace("maximum", "minimum")).verdict == "unsupported"


def test_a_zero_point_of_a_float_must_be_zero():
    text = one_op("negate", "1xf32", "1xf32", Z, "1xf32")
    assert [execute(text, [1.0], [zero]).ub is None for zero in (-0.0, 1.0)] == [True, False]


def test_each_op_is_printed_as_mlir_reads_it():
    for text, tool in (("".join(CASES.values()), "mlir-opt-22"), (OLD_FORMS, "mlir-opt-19")):
        printed = print_op(read_program(Text("input.mlir", text)).module)
        assert compiled(printed, tool=tool) == compiled(text, tool=tool)


def test_without_a_tool_the_message_says_what_to_install():
    [error] = read_without_mlir(compiled(CASES["conv2d__int"]))
    assert "install an mlir-opt" in str(error)
