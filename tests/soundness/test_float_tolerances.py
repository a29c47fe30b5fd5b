"""What TOSA, StableHLO and the weaker claims about floats leave open, and what they do not."""

import textwrap

import pytest

from mlir_validator import validate
from support.command_line import cli

PAIR = "tensor<2xf32>"


def function(body, type=PAIR, name="f"):
    lines = textwrap.indent(body.replace("; ", "\n").replace("$", type), "  ")
    return f"func.func @{name}(%x: {type}) -> {type} {{\n{lines}\n  return %r : {type}\n}}\n"


def tosa(name):
    return f'%r = "tosa.{name}"(%x) : ($) -> $'


def widely(body):
    wide = "tensor<2xf64>"
    steps = f"%a = arith.extf %x : $ to #; {body}; %r = arith.truncf %v : # to $"
    return steps.replace("#", wide)


def sigmoid(one):
    return widely(
        f"%o = arith.constant dense<{one}> : #; %n = arith.negf %a : #; %e = math.exp %n : #; "
        "%d = arith.addf %e, %o : #; %v = arith.divf %o, %d : #"
    )


def flushed(below):
    return (
        f"%m = arith.constant dense<{below}> : $; %z = arith.constant dense<0.0> : $; "
        "%a = math.absf %x : $; %c = arith.cmpf olt, %a, %m : $; "
        "%r = arith.select %c, %z, %a : tensor<2xi1>, $"
    )


@pytest.mark.parametrize(
    "name, right, wrong",
    [
        ("sigmoid", sigmoid(1.0), sigmoid(1.0001)),
        ("abs", flushed("1.17549435e-38"), flushed(0.5)),
    ],
)
def test_a_counterexample_lies_beyond_tosas_tolerance(name, right, wrong):
    source = function(tosa(name))
    [near] = validate(source, function(right)).functions
    assert (near.verdict, "the specification allows" in near.reason) == ("unknown", True)
    assert validate(source, function(right), strict_float=True).verdict == "counterexample"
    assert validate(source, function(wrong)).verdict == "counterexample"


def test_the_sign_of_a_zero_is_tolerated_and_a_lost_nan_is_not():
    zero = "%z = arith.constant dense<0.0> : $; "
    total = function(zero + '%r = "tosa.add"(%x, %z) : ($, $) -> $')
    assert validate(total, function("%r = tensor.cast %x : $ to $")).verdict == "unknown"
    shift = "%s = arith.constant dense<0> : tensor<1xi8>; "
    product = function(zero + shift + '%r = "tosa.mul"(%x, %z, %s) : ($, $, tensor<1xi8>) -> $')
    assert (
        validate(product, function(zero + "%r = arith.addf %z, %z : $")).verdict == "counterexample"
    )


@pytest.mark.parametrize("start, verdict", [(5, "unknown"), (0, "counterexample")])
def test_a_source_may_count_its_initial_value_twice(start, verdict):
    def total(initial):
        return function(
            f"%i = arith.constant dense<{initial}> : $; "
            '%r = "stablehlo.reduce"(%x, %i) ({; ^bb0(%a: $, %b: $):; '
            '%c = "stablehlo.add"(%a, %b) : ($, $) -> $; "stablehlo.return"(%c) : ($) -> (); '
            "}) {dimensions = array<i64>} : ($, $) -> $",
            "tensor<i32>",
        )

    target = function(
        "%i = arith.constant dense<10> : $; %r = arith.addi %x, %i : $", "tensor<i32>"
    )
    assert validate(total(start), target).verdict == verdict


def test_complex_numbers_replay_as_reals():
    pair = (function(f"%r = complex.{name} %x : $", "complex<f32>") for name in ("neg", "conj"))
    assert validate(*pair, floats="real").verdict == "counterexample"


@pytest.mark.parametrize("whole, is_proved", [(1 << 24, True), ((1 << 24) + 1, False)])
def test_a_converted_constant_is_not_rounded_as_a_real(whole, is_proved):
    source = function(
        f"%i = arith.constant {whole} : i32; %c = arith.sitofp %i : i32 to $; "
        "%k = arith.constant 16777216.0 : $; %d = arith.subf %c, %k : $; "
        "%r = arith.mulf %x, %d : $",
        "f32",
    )
    found = validate(source, function("%r = arith.subf %x, %x : $", "f32"), floats="real")
    assert (found.verdict == "proved") == is_proved


def pipeline(folder, programs, *flags):
    first, *rest = (f"module {{\n{textwrap.indent(each, '  ')}}}\n" for each in programs)
    (folder / "in.mlir").write_text(first)
    dumps = (f"// -----// IR Dump After P{n} (p{n}) //----- //\n{x}\n" for n, x in enumerate(rest))
    (folder / "log").write_text("".join(dumps))
    return cli("pipeline", folder / "in.mlir", "--dumps", folder / "log", *flags)


def times(factor):
    return function(f"%c = arith.constant {factor} : $; %r = arith.mulf %x, %c : $", "f16")


def test_the_errors_of_two_passes_add_up(tmp_path):
    steps = [times(bits) for bits in ("0x3FFD", "0x3FFE", "0x3FFF")]
    found = pipeline(tmp_path, steps, "--ulps", "1")
    assert (found.code, "its error adds" in found.out) == (3, True)
    assert pipeline(tmp_path, steps[:2], "--ulps", "1").code == 0


def test_a_proof_of_the_bits_and_one_as_reals_do_not_chain(tmp_path):
    """The factor rounds to 0, and is 1 as a real."""
    lost = function(
        "%a = arith.constant 4096.0 : $; %b = arith.constant 1.0 : $; %s = arith.addf %a, %b : $; "
        "%c = arith.subf %s, %a : $; %r = arith.mulf %x, %c : $",
        "f16",
    )
    steps, flags = [times(0.0), lost, times(1.0)], ("--floats", "real", "--method", "prove")
    found = pipeline(tmp_path, steps, *flags)
    assert (found.code, "one keeps the bits" in found.out) == (3, True)
    assert pipeline(tmp_path, steps[1:], *flags).code == 0


def test_nor_is_an_element_of_a_converted_table():
    source = function(
        "%i = arith.constant dense<[16777217, 1]> : tensor<2xi32>; "
        "%c = arith.sitofp %i : tensor<2xi32> to tensor<2xf32>; %0 = arith.constant 0 : index; "
        "%e = tensor.extract %c[%0] : tensor<2xf32>; %k = arith.constant 16777216.0 : $; "
        "%d = arith.subf %e, %k : $; %r = arith.mulf %x, %d : $",
        "f32",
    )
    found = validate(source, function("%r = arith.subf %x, %x : $", "f32"), floats="real")
    assert found.verdict != "proved"
