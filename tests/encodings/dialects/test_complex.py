import cmath
import itertools
import math

import pytest

from mlir_validator import validate
from support.lowering import compiled, verdicts
from support.runner import assert_agrees_with_runner
from support.running import execute

C = "complex<f32>"
EXACT = {"neg": 1, "conj": 1, "sign": 1, "add": 2, "sub": 2, "mul": 2, "div": 2}
ROUNDED = dict.fromkeys(["exp", "expm1", "log", "log1p", "sqrt", "rsqrt", "sin", "cos"], 1)
ROUNDED |= {"tan": 1, "tanh": 1, "pow": 2, "atan2": 2}
EDGES = [0.0, -0.0, 1.0, -2.5, math.inf, -math.inf, math.nan]


def on_parts(name, count, part="f32", gives_float=False):
    """A function of the parts of the op's operands, which gives the parts of its result."""
    type = f"complex<{part}>"
    parameters = ", ".join(f"%x{n}: {part}, %y{n}: {part}" for n in range(count))
    made = "\n".join(f"%z{n} = complex.create %x{n}, %y{n} : {type}" for n in range(count))
    ending = f"%a = complex.re %r : {type}\n%b = complex.im %r : {type}\nreturn %a, %b"
    return f"""func.func @complex_{name}({parameters}) -> ({part}, {part}) {{
      {made}
      %r = complex.{name} {", ".join(f"%z{n}" for n in range(count))} : {type}
      {"return %r, %r" if gives_float else ending} : {part}, {part}
    }}
    """


def every_op(part, but=()):
    text = "".join(
        on_parts(*each, part) for each in (EXACT | ROUNDED).items() if each[0] not in but
    )
    return text + "".join(on_parts(name, 1, part, True) for name in ("abs", "angle"))


def test_each_op_agrees_with_execution():
    points = [(0.3, -0.4), *itertools.product(EDGES, EDGES), (1e3, 2.0), (1e3, 0.0)][::2]
    pairs = [(*z, *w) for z, w in itertools.product(points[::3], points[1::5])]
    counts = EXACT | ROUNDED | {"abs": 1, "angle": 1}
    calls = [
        (f"complex_{name}", *parts)
        for name, count in counts.items()
        for parts in (points if count == 1 else pairs[:: 1 if name == "div" else 4])
    ]
    lowering = ["--convert-complex-to-standard", "--convert-complex-to-llvm"]
    assert_agrees_with_runner(every_op("f64"), calls, lowering, tolerance=1e-12)


@pytest.mark.parametrize("name", ["exp", "log", "sqrt", "sin", "cos", "tan", "tanh"])
def test_a_formula_computes_its_function(name):
    parts = execute(every_op("f64"), 0.7, -1.3, function=f"complex_{name}").results
    assert complex(*parts) == pytest.approx(getattr(cmath, name)(0.7 - 1.3j))


def test_the_lowering_of_each_op_is_proved():
    """But for three, whose lowering copies the sign of what may be a NaN."""
    text = every_op("f32", but=("tan", "tanh", "atan2"))
    found = verdicts(text, compiled(text, "--convert-complex-to-standard"))
    assert set(found.values()) == {"proved"}, found


def test_a_division_may_take_the_textbook_formula():
    text = on_parts("div", 2)
    basic = compiled(text, "--convert-complex-to-standard=complex-range=basic")
    assert validate(text, basic).verdict == "proved"
    assert validate(text, basic.replace("arith.subf", "arith.addf")).verdict == "counterexample"


def function(body, result=C):
    return f"func.func @f(%z: {C}, %w: {C}) -> {result} {{\n{body}\nreturn %r : {result}\n}}"


def test_a_counterexample_shows_both_parts():
    source = function(f"%s = complex.add %z, %w : {C}\n%r = complex.sub %s, %w : {C}")
    [report] = validate(source, function(f"%r = complex.bitcast %z : {C} to {C}")).functions
    assert report.verdict == "counterexample"
    assert all(x.values[0].startswith("(") for x in report.counterexample.arguments)


def test_all_nans_are_alike_in_a_part():
    rebuilt = f"""%x = complex.re %z : {C}
      %y = complex.im %z : {C}
      %n = arith.negf %y : f32
      %c = complex.create %x, %n : {C}
      %r = complex.conj %c : {C}"""
    same = function(f"%r = complex.bitcast %z : {C} to {C}")
    assert validate(same, function(rebuilt), equivalent=True).verdict == "proved"
    assert validate(same, function(rebuilt.replace("conj", "neg"))).verdict == "counterexample"


def test_constants_and_bits():
    text = f"""func.func @f() -> (i64, i64, i64, f32) {{
      %c1 = arith.constant 1 : index
      %t = arith.constant dense<[(1.0, 2.0), (-2.0, 1.0)]> : tensor<2x{C}>
      %s = arith.constant dense<(-2.0, 1.0)> : tensor<2x{C}>
      %a = tensor.extract %t[%c1] : tensor<2x{C}>
      %b = tensor.extract %s[%c1] : tensor<2x{C}>
      %c = complex.constant [-2.0 : f32, 1.0 : f32] : {C}
      %i = complex.bitcast %a : {C} to i64
      %j = complex.bitcast %b : {C} to i64
      %k = complex.bitcast %c : {C} to i64
      %back = complex.bitcast %k : i64 to {C}
      %y = complex.im %back : {C}
      return %i, %j, %k, %y : i64, i64, i64, f32
    }}"""
    assert execute(text).results == [*[0x3F800000_C0000000] * 3, 1.0]


MATMUL = f"""
func.func @f(%a: tensor<?x?x{C}>, %b: tensor<?x?x{C}>, %c: tensor<?x?x{C}>) -> tensor<?x?x{C}> {{
  %r = linalg.matmul ins(%a, %b : tensor<?x?x{C}>, tensor<?x?x{C}>)
                     outs(%c : tensor<?x?x{C}>) -> tensor<?x?x{C}>
  return %r : tensor<?x?x{C}>
}}"""


def test_a_complex_matmul_is_proved_for_all_sizes():
    lowered = compiled(MATMUL, "--linalg-generalize-named-ops", "--convert-complex-to-standard")
    assert validate(MATMUL, lowered).verdict == "proved"
    assert validate(MATMUL, lowered.replace("subf", "addf")).verdict == "counterexample"


def test_no_counterexample_rests_on_regrouping_a_complex_sum():
    def total(start, ending):
        return f"""func.func @f(%x: tensor<2x{C}>, %i: tensor<{C}>) -> tensor<{C}> {{
          %zero = arith.constant dense<(0.0, 0.0)> : tensor<{C}>
          %sum = linalg.reduce ins(%x : tensor<2x{C}>)
                 outs({start} : tensor<{C}>) dimensions = [0] (%a: {C}, %b: {C}) {{
            %s = complex.add %a, %b : {C}
            linalg.yield %s : {C}
          }}
          %r = linalg.add ins(%sum, %i : tensor<{C}>, tensor<{C}>)
               outs(%i : tensor<{C}>) -> tensor<{C}>
          return {ending} : tensor<{C}>
        }}"""

    source = total("%i", "%sum")
    assert validate(source, total("%zero", "%r"), method="run").verdict == "unknown"
    assert validate(source, total("%i", "%r"), method="run").verdict == "counterexample"
