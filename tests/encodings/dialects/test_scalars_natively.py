"""Every scalar op against mlir-runner, on boundary values."""

import itertools
import math
from functools import partial

import pytest

from mlir_encodings.dialects.arith.comparisons import FLOAT_PREDICATES, INTEGER_PREDICATES
from mlir_encodings.ir import BF16, F16, F32, F64, I1, INDEX, IntegerType
from mlir_encodings.terms import ieee
from support.runner import assert_agrees_with_runner
from support.sweeps import Sweep, boundaries, divisible

FLOATS = [F16, BF16, F32, F64]
INTEGERS = [IntegerType(width) for width in (1, 5, 32, 64, 100)]
TOTAL = [
    "addi", "subi", "muli", "andi", "ori", "xori", "minsi", "minui", "maxsi", "maxui", "shli",
    "shrsi", "shrui",
]  # fmt: skip
DIVISIONS = ["divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"]
EXACT = ["absf", "sqrt", "floor", "ceil", "trunc", "round", "roundeven"]
ESTIMATED = [
    "acos", "acosh", "asin", "asinh", "atan", "atanh", "cbrt", "cos", "cosh", "erf", "erfc", "exp",
    "exp2", "expm1", "log", "log10", "log1p", "log2", "sin", "sinh", "tan", "tanh",
]  # fmt: skip


@pytest.mark.parametrize("type", [*INTEGERS, INDEX], ids=str)
def test_integer_ops(type):
    sweep, pair = Sweep(), [type, type]
    for name in TOTAL:
        sweep.uniform(f"arith.{name}", type, 2)
    for name in DIVISIONS:
        # Beyond 64 bits, MLIR 22 lowers floordivsi with 2**64 - 1 in place of -1.
        if name != "floordivsi" or type.width <= 64:
            sweep.uniform(f"arith.{name}", type, 2, divisible(type))
    for predicate in INTEGER_PREDICATES:
        sweep.add(f"arith.cmpi {predicate}, %a, %b : {type}", pair, [I1])
    sweep.add(f"arith.select %a, %b, %c : {type}", [I1, *pair], [type])
    if type != INDEX:
        sweep.add(f"arith.addui_extended %a, %b : {type}, i1", pair, [type, I1])
        for name in ("mulsi", "mului"):
            sweep.add(f"arith.{name}_extended %a, %b : {type}", pair, pair)
        for name in ("absi", "ctlz", "cttz", "ctpop"):
            sweep.uniform(f"math.{name}", type, 1)
        sweep.uniform("math.ipowi", type, 2, lambda a, b: (a != 0 or b >= 0) and type != I1)
    sweep.check()


def is_lowered_faithfully(name, a, b):
    """MLIR 22's lowerings of two index divisions overflow on the way, and trap or flip the sign."""
    if name == "ceildivsi" and (a == INDEX.minimum or (a, b) == (INDEX.maximum, -1)):
        return False
    if name == "floordivsi" and (a, b) == (INDEX.minimum + 1, -1):
        return False
    return name in TOTAL or divisible(INDEX)(a, b)


def test_index_ops():
    sweep, pair = Sweep(), [INDEX, INDEX]
    for name in TOTAL + DIVISIONS:
        keep = partial(is_lowered_faithfully, name)
        sweep.add(f"index.{name[:-1]} %a, %b", pair, [INDEX], keep)
    for predicate in INTEGER_PREDICATES:
        sweep.add(f"index.cmp {predicate}(%a, %b)", pair, [I1])
    sweep.add("index.sizeof", [I1], [INDEX])
    sweep.add("index.constant -5", [I1], [INDEX])
    sweep.add("index.bool.constant true", [I1], [I1])
    sweep.check()


def test_integer_casts():
    sweep = Sweep()
    for narrow, wide in itertools.combinations(INTEGERS, 2):
        sweep.cast("arith.extsi", narrow, wide)
        sweep.cast("arith.extui", narrow, wide)
        sweep.cast("arith.trunci", wide, narrow)
    casts = ["arith.index_cast", "arith.index_castui", "index.casts", "index.castu"]
    for name, type in itertools.product(casts, INTEGERS):
        sweep.cast(name, type, INDEX)
        sweep.cast(name, INDEX, type)
    sweep.check()


@pytest.mark.parametrize("type", FLOATS, ids=str)
def test_float_ops(type):
    sweep = Sweep()
    for name in ("addf", "subf", "mulf", "divf", "remf", "maximumf", "minimumf"):
        sweep.uniform(f"arith.{name}", type, 2)
    for name in ("maxnumf", "minnumf"):
        sweep.uniform(f"arith.{name}", type, 2, lambda a, b: a != b or a.hex() == b.hex())
    for predicate in FLOAT_PREDICATES:
        few = [[math.nan, -math.inf, -0.0, 0.0, ieee.smallest(type), 1.0]] * 2
        sweep.add(f"arith.cmpf {predicate}, %a, %b : {type}", [type, type], [I1], values=few)
    for name in ("arith.negf", "math.rsqrt", *(f"math.{name}" for name in EXACT)):
        sweep.uniform(name, type, 1)
    for name in ("isnan", "isfinite"):
        sweep.add(f"math.{name} %a : {type}", [type], [I1])
    sweep.uniform("math.copysign", type, 2, lambda a, b: not math.isnan(b))
    few = [boundaries(type)[::3]] * 3
    sweep.uniform("math.fma", type, 3, values=few)
    sweep.add(f"math.clampf %a to [%b, %c] : {type}", [type] * 3, [type], values=few)
    sweep.check(first_passes=["--math-expand-ops=ops=clampf"])


def test_float_casts():
    sweep = Sweep()
    for narrow, wide in itertools.combinations(FLOATS, 2):
        if narrow.width < wide.width:
            ties = [1 + n * 2.0**-narrow.precision for n in (1, 3)]
            sweep.cast("arith.extf", narrow, wide)
            sweep.cast("arith.truncf", wide, narrow, [[*boundaries(wide), *ties, 65520.0]])
    for type, whole in itertools.product(FLOATS, INTEGERS[:-1]):
        edges = [ieee.round_to(type, x) for x in (whole.minimum, whole.maximum, -whole.minimum)]
        for sign in "su":
            sweep.cast(f"arith.{sign}itofp", whole, type)
            sweep.cast(f"arith.fpto{sign}i", type, whole, [boundaries(type) + edges])
    for type in FLOATS:
        sweep.cast("arith.bitcast", type, IntegerType(type.width), [boundaries(type)[1:]])
        sweep.cast("arith.bitcast", IntegerType(type.width), type)
    sweep.cast("arith.bitcast", F16, BF16, [boundaries(F16)[1:]])
    sweep.check()


@pytest.mark.parametrize("type", FLOATS, ids=str)
def test_estimates_of_transcendental_ops(type):
    sweep = Sweep()
    for name in ESTIMATED:
        sweep.uniform(f"math.{name}", type, 1)
    for name in ("atan2", "powf"):
        sweep.uniform(f"math.{name}", type, 2)
    sweep.check(first_passes=["--convert-math-to-libm"], tolerance=2.0 ** (3 - type.precision))


def test_estimates_of_ops_that_libm_lacks():
    sweep = Sweep()
    for type in (F32, F64):
        sweep.add(f"math.sincos %a : {type}", [type], [type, type])
        values = [boundaries(type), [-3, -1, 0, 1, 2, 3]]
        sweep.add(
            f"math.fpowi %a, %b : {type}, i32", [type, IntegerType(32)], [type], values=values
        )
    sweep.check(tolerance=2.0**-21)


def test_constants_and_ops_on_whole_tensors_and_vectors():
    text = """
    func.func @constants() -> (tensor<2x3xi8>, tensor<2x2xbf16>, vector<3xi1>, f16, i100) {
      %dense = arith.constant dense<[[1, -2, 3], [255, 5, -128]]> : tensor<2x3xi8>
      %sparse = arith.constant sparse<[[1, 0]], [-1.5]> : tensor<2x2xbf16>
      %bits = arith.constant dense<[true, false, true]> : vector<3xi1>
      %zero = arith.constant -0.0 : f16
      %wide = arith.constant -36893488147419103232 : i100
      return %dense, %sparse, %bits, %zero, %wide
        : tensor<2x3xi8>, tensor<2x2xbf16>, vector<3xi1>, f16, i100
    }
    func.func @tensors(%a: tensor<?xf32>, %b: tensor<?xf32>, %whole: i1) -> tensor<?xf32> {
      %less = arith.cmpf olt, %a, %b : tensor<?xf32>
      %each = arith.select %less, %a, %b : tensor<?xi1>, tensor<?xf32>
      %size = math.absf %each : tensor<?xf32>
      %picked = arith.select %whole, %size, %each : tensor<?xf32>
      return %picked : tensor<?xf32>
    }
    func.func @vectors(%a: vector<2x2xi8>) -> (vector<2x2xi16>, vector<2x2xi8>) {
      %three = arith.constant dense<3> : vector<2x2xi8>
      %rest = arith.remsi %a, %three : vector<2x2xi8>
      %wide = arith.extui %a : vector<2x2xi8> to vector<2x2xi16>
      return %wide, %rest : vector<2x2xi16>, vector<2x2xi8>
    }
    """
    calls = [("tensors", [-1.0, 2.0], [3.0, -4.0], whole) for whole in (0, -1)]
    assert_agrees_with_runner(text, [("constants",), *calls, ("vectors", [[-128, 7], [-1, 0]])])
