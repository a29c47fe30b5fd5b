import itertools
import math
import re

import pytest

from mlir_encodings.ir import F32, F64, FLOAT_TYPES
from mlir_encodings.ir.types import SCALE, SmallFloatType
from mlir_encodings.terms import all_of, any_of, elements, floats, ieee, small_floats
from mlir_validator import validate
from mlir_validator.checking.solving.budget import Deadline
from mlir_validator.checking.solving.solver import THOROUGH, Solver
from support.lowering import compiled
from support.runner import assert_agrees_with_runner
from support.running import POISON, execute

SMALL = [type for type in FLOAT_TYPES.values() if isinstance(type, SmallFloatType)]


def near_boundaries(type):
    edges = [x * n for x in small_floats.boundaries(type) for n in (1 - 2**-40, 1, 1 + 2**-40)]
    return [0.0, 1e60, *edges, *(-x for x in edges if type != SCALE)]


def test_rounding_is_llvms():
    """MLIR's parser rounds a constant with APFloat, and its printer can show the bits."""
    numbers = {type: near_boundaries(type) for type in SMALL}
    listed = ", ".join(
        f"a.{type} = dense<[{', '.join(f'{x:.17e}' for x in xs)}]> : tensor<{len(xs)}x{type}>"
        for type, xs in numbers.items()
    )
    printed = compiled(
        f"module attributes {{{listed}}} {{}}", "--mlir-print-elementsattrs-with-hex-if-larger=1"
    )
    found = dict(re.findall(r'a\.(\w+) = dense<"0x(\w+)"', printed))
    for type, xs in numbers.items():
        theirs = [ieee.from_bits(type, bits).hex() for bits in bytes.fromhex(found[type.name])]
        assert [ieee.round_to(type, x).hex() for x in xs] == theirs, type


@pytest.mark.parametrize("name", ["f8E5M2", "f8E4M3FN", "f8E4M3FNUZ", "f8E8M0FNU", "f4E2M1FN"])
def test_the_solver_rounds_and_decodes_alike(name):
    type, wrong = FLOAT_TYPES[name], []
    x = elements.value_of(elements.state(F64))
    numbers = near_boundaries(type)
    for number in [*numbers[:5], *numbers[-6:], math.inf, -0.0]:
        near = floats.floating(type, ieee.round_to(type, number))
        wrong.append(x.eq(floats.floating(F64, number)) & ~floats.fconvert(x, type).eq(near))
    y = elements.value_of(elements.state(type))
    least = floats.floating(F32, ieee.smallest(type))
    wide = floats.fabs(floats.fconvert(y, F32))
    wrong.append(all_of([floats.fless(floats.floating(F32, 0), wide), floats.fless(wide, least)]))
    solver = Solver(Deadline.after(120))
    assert solver.holds(~any_of(wrong), "rounding", THOROUGH)
    assert not solver.holds(~wide.eq(least), "the least", THOROUGH)
    solver.close()


def function(parameters, result, body):
    return f"func.func @f({parameters}) -> {result} {{\n{body}\nreturn %r : {result}\n}}"


def test_what_is_out_of_range():
    def narrowed(type, number):
        text = function("%x: f32", type, f"%r = arith.truncf %x : f32 to {type}")
        return str(execute(text, number).results[0])

    types = ("f8E5M2", "f8E4M3FN", "f8E4M3FNUZ", "f6E3M2FN")
    assert [narrowed(type, -1e9) for type in types] == ["-inf", "nan", "nan", "-28.0"]
    assert [narrowed(type, -1e-9) for type in types] == ["-0.0", "-0.0", "0.0", "-0.0"]
    assert [narrowed(type, math.nan) for type in types] == ["nan", "nan", "nan", POISON]


def test_no_float_without_infinities_is_infinite():
    tested = function("%x: f8E4M3FN", "i1", "%r = math.isinf %x : f8E4M3FN")
    never = function("%x: f8E4M3FN", "i1", "%r = arith.constant false")
    assert validate(tested, never).verdict == "proved"
    assert validate(tested.replace("isinf", "isnan"), never).verdict == "counterexample"


def test_emulating_a_sum_in_f32_is_right_but_not_keeping_its_precision():
    body = "%s = arith.addf %x, %y : f8E4M3FN\n%r = arith.mulf %s, %y : f8E4M3FN"
    source = function("%x: f8E4M3FN, %y: f8E4M3FN", "f8E4M3FN", body)
    flag = "--arith-emulate-unsupported-floats=source-types=f8E4M3FN target-type=f32"
    emulated = compiled(source, flag).replace(" fastmath<contract>", "")
    assert validate(source, emulated).verdict == "proved"
    assert validate(source, compiled(source, flag, "--canonicalize")).verdict == "counterexample"


SCALING = """
func.func @up(%bits: i4, %exponent: i8) -> f32 {
  %x = arith.bitcast %bits : i4 to f4E2M1FN
  %scale = arith.bitcast %exponent : i8 to f8E8M0FNU
  %r = arith.scaling_extf %x, %scale : f4E2M1FN, f8E8M0FNU to f32
  return %r : f32
}
func.func @down(%x: f32, %scale: f32) -> f16 {
  %r = arith.scaling_truncf %x, %scale : f32, f32 to f16
  return %r : f16
}
"""
EXPAND = "--arith-expand=include-f8e8m0=true include-f4e2m1=true"


def test_scaling_agrees_with_execution():
    calls = [("up", *each) for each in itertools.product(range(-8, 8), (0, 120, 127, -2, -1))]
    calls += [("down", *x) for x in itertools.product((0.3, -7e4), (1.0, 0.75, 3.9, -4.0, 0.0))]
    assert_agrees_with_runner(SCALING, calls, [EXPAND])


def test_the_expansion_of_scaling_is_proved():
    steps = compiled(SCALING, "--arith-expand")
    assert validate(SCALING, steps).verdict == "proved"
    assert validate(SCALING, steps.replace("divf", "mulf")).verdict == "counterexample"


def test_a_type_that_is_not_known_may_be_converted():
    source = function("%r: !some.type", "!some.type", "")
    report = validate(source, function("%r: i32", "i32", ""))
    assert report.verdict == "unsupported"
    assert "!some.type" in report.functions[0].reason
