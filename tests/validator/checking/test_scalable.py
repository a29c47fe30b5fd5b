"""Pairs with scalable vectors: a proof holds for every vscale, and a witness names one."""

import pytest

from mlir_encodings.assumptions import FEW_LANES
from mlir_validator import validate
from mlir_validator.checking.options import Options
from mlir_validator.pipelines.witnesses import WitnessFile
from mlir_validator.syntax import Text
from support.runner import optimised
from support.snippets import function

LENGTH = """
%vscale = vector.vscale
%c4 = arith.constant 4 : index
%length = arith.muli %vscale, %c4 : index
"""
READ = function("m: M<8>; p: i32 -> V<[4]>", "%r = vector.transfer_read %m[%c0], %p : @m, @r")
IN_BOUNDS = READ.replace("%p : ", "%p {in_bounds = [true]} : ")
SUM = function("x: V<[4]> -> i32", "%r = vector.reduction <add>, %x : @x into i32")
SUM_LOOP = function(
    "x: V<[4]> -> i32",
    LENGTH
    + """%zero = arith.constant 0 : i32
    %r = scf.for %i = %c0 to %length step %c1 iter_args(%held = %zero) -> i32 {
      %lane = vector.extract %x[%i] : i32 from @x
      %sum = arith.addi %held, %lane : i32
      scf.yield %sum : i32
    }""",
)
ALL_ON = function(" -> V<[4]xi1>", "%r = vector.constant_mask [4] : @r")
MASK = function(" -> V<[4]xi1>", LENGTH + "%r = vector.create_mask %length : @r")
FLATTEN = function("x: V<2x[4]> -> V<[8]>", "%r = vector.shape_cast %x : @x to @r")
BY_ROWS = function(
    "x: V<2x[4]> -> V<[8]>",
    """%none = ub.poison : @r
    %a = vector.extract %x[0] : V<[4]> from @x
    %b = vector.extract %x[1] : V<[4]> from @x
    %half = vector.scalable.insert %a, %none[0] : V<[4]> into @r
    %r = vector.scalable.insert %b, %half[4] : V<[4]> into @r""",
)
FILL = function("x: i32; t: T<?> -> T<?>", "%r = linalg.fill ins($x) outs($t) -> @t")
PEELED = function(
    "x: i32; t: T<?> -> T<?>",
    LENGTH
    + """%n = tensor.dim %t, %c0 : @t
    %v = vector.broadcast %x : i32 to V<[4]>
    %rest = arith.remui %n, %length : index
    %end = arith.subi %n, %rest : index
    %most = scf.for %i = %c0 to %end step %length iter_args(%held = %t) -> @t {
      %new = vector.transfer_write %v, %held[%i] {in_bounds = [true]} : V<[4]>, @t
      scf.yield %new : @t
    }
    %m = vector.create_mask %rest : V<[4]xi1>
    %r = vector.transfer_write %v, %most[%end], %m {in_bounds = [true]} : V<[4]>, @t""",
)
TILE = function(
    "x: V<[2]x[2]> -> V<[2]x[2]>",
    """%y = vector.shape_cast %x : @x to V<[2]x1x[2]>
    %z = vector.transpose %y, [1, 0, 2] : V<[2]x1x[2]> to V<1x[2]x[2]>
    %r = vector.shape_cast %z : V<1x[2]x[2]> to @r""",
)
SAME_TILE = function("x: V<[2]x[2]> -> V<[2]x[2]>", "%r = vector.transpose %x, [0, 1] : @x to @r")
PRINT = function("x: V<[2]>", "vector.print %x : @x")


def checked(source, target, **options):
    [report] = validate(source, target, **options).functions
    return report


def with_range(text, low, high):
    limits = f"#llvm.vscale_range<minRange = {low} : i32, maxRange = {high} : i32>"
    return text.replace(") {\n", f") attributes {{vscale_range = {limits}}} {{\n", 1)


@pytest.mark.parametrize(
    ("source", "target", "right", "wrong"),
    [
        (SUM, SUM_LOOP, "to %length", "to %c4"),
        (ALL_ON, MASK, "mask %length", "mask %c4"),
        (FLATTEN, BY_ROWS, "%half[4]", "%half[0]"),
        (FILL, PEELED, "%n, %length", "%n, %c4"),
        (TILE, SAME_TILE, "[0, 1]", "[1, 0]"),
    ],
    ids=["sum", "mask", "flatten", "peeled", "tile"],
)
def test_a_right_target_is_proved_and_its_twin_refuted(source, target, right, wrong):
    report = checked(source, target)
    assert report.verdict == "proved"
    assert any("vscale" in each for each in report.assumptions)
    assert checked(source, target.replace(right, wrong)).verdict == "counterexample"


def test_a_witness_has_the_least_power_of_two_that_shows_the_fault():
    report = validate(READ, IN_BOUNDS)
    found = report.functions[0].counterexample
    assert found.witness["sizes"] == {"vscale": 4}
    assert "vscale = 4" in found.story
    saved = WitnessFile.of(report, Text("s", READ), Text("t", IN_BOUNDS), Options()).to_json()
    for vscale, is_refuted, is_damaged in (4, True, False), (2, False, False), (0, False, True):
        saved["witness"]["sizes"]["vscale"] = vscale
        verdict = WitnessFile.from_json(saved).replay().verdict
        assert (verdict == "counterexample", verdict == "error") == (is_refuted, is_damaged)


@pytest.mark.parametrize("vscale", [3, 1000, 2**40])
def test_no_vscale_is_left_out(vscale):
    body = f"%v = vector.vscale\n%k = arith.constant {vscale} : index\n"
    source = function(" -> i1", body + "%r = arith.cmpi eq, %v, %k : index")
    target = function(" -> i1", "%r = arith.constant false")
    assert checked(source, target).counterexample.witness["sizes"] == {"vscale": vscale}


def test_a_check_at_some_values_of_vscale_is_no_proof():
    report = checked(ALL_ON, MASK, method="bounded")
    assert report.verdict == "bounded"
    assert "every vscale up to 8" in report.reason


def test_a_function_may_state_the_range_of_vscale():
    assert checked(with_range(READ, 1, 2), with_range(IN_BOUNDS, 1, 2)).verdict == "proved"
    for high in 0, 16:
        report = checked(with_range(READ, 8, high), with_range(IN_BOUNDS, 8, high))
        assert report.counterexample.witness["sizes"] == {"vscale": 8}
    assert checked(READ, with_range(IN_BOUNDS, 1, 2)).counterexample.failure == "ub"


def test_streaming_mode_has_a_vscale_of_its_own():
    streaming = MASK.replace(") {\n", ") attributes {arm_locally_streaming} {\n", 1)
    assert checked(ALL_ON, streaming).verdict == "unsupported"


def test_a_fixed_mask_does_not_cover_a_scalable_vector():
    """MLIR's verifier accepts it, and a mask's formula would go on past its last lane."""
    body = """%m = vector.create_mask %n : V<[4]xi1>
    %r = vector.maskedload %a[%c0], %m, %x : @a, V<[4]xi1>, @x into @r"""
    source = function("a: M<?>; n: index; x: V<[4]> -> V<[4]>", body)
    target = source.replace("[4]xi1", "4xi1")
    assert checked(source, target).counterexample.failure == "ub"
    assert checked(target, source).verdict == "unsupported"


def test_every_lane_is_printed():
    body = "%y = vector.scalable.extract %x[0] : V<{0}> from @x\nvector.print %y : V<{0}>"
    assert checked(PRINT, function("x: V<[2]>", body.format("[2]"))).verdict == "proved"
    assert checked(PRINT, function("x: V<[2]>", body.format("2"))).verdict == "counterexample"


TO_LLVM = [f"--convert-{dialect}-to-llvm" for dialect in ("vector", "arith", "ub", "func")]
LOWERED = {
    "mask": (
        "k: i32 -> V<[4]xi1>",
        "%n = arith.index_cast %k : i32 to index\n%r = vector.create_mask %n : @r",
        ('icmp "slt"', 'icmp "sle"'),
    ),
    "sum": (
        "x: V<[4]>; m: V<[4]xi1> -> i32",
        "%r = vector.mask %m { vector.reduction <add>, %x : @x into i32 } : @m -> i32",
        ("llvm.mul", "llvm.add"),
    ),
    "rows": ("x: V<2x[4]> -> V<[8]>", "%r = vector.shape_cast %x : @x to @r", ("[4] :", "[0] :")),
    "product": (
        "x: V<2xf32>; y: V<[4]xf32>; a: V<2x[4]xf32> -> V<2x[4]xf32>",
        "%r = vector.outerproduct %x, %y, %a : @x, @y",
        ("%arg2[1]", "%arg2[0]"),
    ),
}


@pytest.mark.parametrize("name", LOWERED)
def test_a_lowering_to_llvm_is_proved_and_its_twin_refuted(name):
    signature, body, fault = LOWERED[name]
    source = function(signature, body)
    target = optimised(source, *TO_LLVM, "--reconcile-unrealized-casts")
    report = checked(source, target)
    assert report.verdict == "proved"
    assert (FEW_LANES in report.assumptions) == (name in ("mask", "sum"))
    assert checked(source, target.replace(*fault)).verdict == "counterexample"


def test_a_run_on_whole_arrays_has_a_vscale_too():
    source = function(
        "x: i32; t: T<400000> -> T<400000>", "%r = linalg.fill ins($x) outs($t) -> @t"
    )
    target = PEELED.replace("?", "400000").replace("%most[%end]", "%most[%c0]")
    target = target.replace("%end step %length", "%end step %c4").replace("%c0 to", "%length to")
    witness = checked(source, target, method="run").counterexample.witness
    assert witness["on_arrays"]
    assert witness["sizes"]["vscale"] in (1, 2)


def test_a_masked_load_is_lowered_for_every_vscale():
    body = "%r = vector.maskedload %a[%c1], %m, %x : @a, @m, @x into @r"
    source = function("a: M<?>; m: V<[4]xi1>; x: V<[4]> -> V<[4]>", body)
    passes = *TO_LLVM, "--finalize-memref-to-llvm", "--reconcile-unrealized-casts"
    assert checked(source, optimised(source, *passes)).verdict == "proved"
    wrong = optimised(source.replace("%a[%c1]", "%a[%c2]"), *passes)
    assert checked(source, wrong).verdict == "counterexample"


def test_a_stack_slot_for_a_scalable_vector_grows_with_vscale():
    def through(slot):
        return f"""llvm.func @f(%x: vector<[4]xi32>) -> vector<[4]xi32> {{
          %one = llvm.mlir.constant(1 : i64) : i64
          %p = llvm.alloca %one x {slot} : (i64) -> !llvm.ptr
          llvm.store %x, %p : vector<[4]xi32>, !llvm.ptr
          %r = llvm.load %p : !llvm.ptr -> vector<[4]xi32>
          llvm.return %r : vector<[4]xi32>
        }}"""

    source = through("vector<[4]xi32>")
    assert checked(source, through("vector<[8]xi32>")).verdict == "proved"
    assert checked(source, through("vector<4xi32>")).counterexample.witness["sizes"]["vscale"] == 2
