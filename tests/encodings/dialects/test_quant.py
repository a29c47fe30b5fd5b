import pytest

from mlir_validator import validate
from support.lowering import compiled, verdicts
from support.runner import assert_agrees_with_runner

TYPES = {
    "whole": "!quant.uniform<i8:f32, 0.25>",
    "narrow": "!quant.uniform<u8<1:200>:f32, 0.1:130>",
    "channels": "!quant.uniform<i8:f32:1, {0.5:3, 2.0, 0.3:-7, 1.0}>",
    "blocks": "!quant.uniform<i8:f32:{0:1, 1:2}, {{0.1:3, 2.0}, {3.0, 4.0:1}}>",
}
LOWER = "--lower-quant-ops"
F, N = "tensor<2x4xf32>", "tensor<2x4xi8>"


def casts(name):
    type = f"tensor<2x4x{TYPES[name]}>"
    return f"""
    func.func @to_{name}(%x: {F}) -> {N} {{
      %q = quant.qcast %x : {F} to {type}
      %r = quant.scast %q : {type} to {N}
      return %r : {N}
    }}
    func.func @from_{name}(%n: {N}) -> {F} {{
      %q = quant.scast %n : {N} to {type}
      %r = quant.dcast %q : {type} to {F}
      return %r : {F}
    }}"""


ALL = "".join(map(casts, TYPES))


def test_each_cast_agrees_with_execution():
    numbers = [[0.0, 1.3, -2.9, 11.0], [-12.95, 0.26, 7.5, 1e3]]
    stored = [[0, 1, -128, 127], [-7, 3, 50, -1]]
    calls = [call for x in TYPES for call in ((f"to_{x}", numbers), (f"from_{x}", stored))]
    assert_agrees_with_runner(ALL, calls, [LOWER, "--canonicalize"])


def test_the_lowering_is_proved_and_its_wrong_twin_refuted():
    lowered = compiled(ALL, LOWER, "--canonicalize")
    assert set(verdicts(ALL, lowered).values()) == {"proved"}
    wrong = lowered.replace("arith.divf", "arith.mulf").replace("arith.subf", "arith.addf")
    found = verdicts(ALL, wrong)
    assert [name for name in found if found[name] != "counterexample"] == ["from_whole"]


@pytest.mark.parametrize(
    ("stored", "verdict"), [(2, "proved"), (3, "proved"), (4, "counterexample")]
)
def test_quantizing_may_round_either_way(stored, verdict):
    source = f"""func.func @f() -> i8 {{
      %x = arith.constant 0.7 : f32
      %q = quant.qcast %x : f32 to {TYPES["whole"]}
      %r = quant.scast %q : {TYPES["whole"]} to i8
      return %r : i8
    }}"""
    target = f"func.func @f() -> i8 {{ %r = arith.constant {stored} : i8\nreturn %r : i8 }}"
    assert validate(source, target).verdict == verdict


@pytest.mark.parametrize("shape", ["", "tensor<?x"])
def test_a_signature_may_lose_its_quantized_types(shape):
    type, plain = (shape + x + ">" * bool(shape) for x in (TYPES["narrow"], "f32"))
    source = f"""func.func @f(%q: {type}) -> {plain} {{
      %r = quant.dcast %q : {type} to {plain}
      return %r : {plain}
    }}"""
    stripped = compiled(source, "--strip-func-quant-types")
    assert validate(source, stripped).verdict == "proved"
    assert validate(source, stripped.replace(":130", ":129")).verdict == "counterexample"


def test_a_round_trip_is_not_the_identity():
    type = TYPES["whole"]
    source = f"""func.func @f(%x: f32) -> f32 {{
      %q = quant.qcast %x : f32 to {type}
      %r = quant.dcast %q : {type} to f32
      return %r : f32
    }}"""
    assert validate(source, compiled(source, "--canonicalize")).verdict == "counterexample"
