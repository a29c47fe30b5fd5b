"""Programs too large to unroll: a wrong one is refuted by running it, and a right one never is."""

import pytest

from mlir_encodings.terms.core import term_scope
from mlir_validator import validate
from mlir_validator.checking.options import Options
from mlir_validator.checking.replay.whole import Refuted
from mlir_validator.checking.search.on_arrays import search_on_arrays
from mlir_validator.explaining import counterexample_of
from mlir_validator.pipelines.witnesses import WitnessFile
from mlir_validator.syntax import Text, read_programs
from support.needs import need_tool
from support.on_arrays import problem_for
from support.runner import optimised
from support.snippets import function

SQUARE = "T<96x96xf32>"
LAYERS = function(
    f"x: {SQUARE}; w: {SQUARE} -> {SQUARE}",
    """
    %zero = arith.constant 0.0 : f32
    %empty = tensor.empty() : @x
    %zeros = linalg.fill ins(%zero : f32) outs(%empty : @x) -> @x
    %h = linalg.matmul ins(%x, %w : @x, @x) outs(%zeros : @x) -> @x
    %t = linalg.map ins(%h, %x : @x, @x) outs(%empty : @x) (%a: f32, %b: f32, %unused: f32) {
      %squashed = math.tanh %a : f32
      %difference = arith.subf %squashed, %b : f32
      linalg.yield %difference : f32
    }
    %r = linalg.matmul ins(%t, %w : @x, @x) outs(%zeros : @x) -> @x
    """,
)
TO_LOOPS = (
    "--one-shot-bufferize=bufferize-function-boundaries"
    " function-boundary-type-conversion=identity-layout-map",
    "--convert-linalg-to-affine-loops",
)
UNROLL = "-pass-pipeline=any(func.func(affine-loop-unroll{unroll-factor=3 unroll-num-reps=2}))"
BACKWARDS = """
func.func @f(%x: memref<64x512xf32>, %sums: memref<64xf32>) {
  affine.parallel (%i) = (0) to (64) {
    affine.for %k = 0 to 512 {
      %a = affine.load %x[%i, 511 - %k] : memref<64x512xf32>
      %held = affine.load %sums[%i] : memref<64xf32>
      %new = arith.addf %held, %a : f32
      affine.store %new, %sums[%i] : memref<64xf32>
    }
  }
  return
}
"""
ROW_SUMS = """
func.func @f(%x: memref<64x512xf32>, %sums: memref<64xf32>) {
  linalg.reduce { arith.addf } ins(%x : memref<64x512xf32>) outs(%sums : memref<64xf32>)
    dimensions = [1]
  return
}
"""
PREFIX_SUMS = BACKWARDS.replace("affine.parallel (%i) = (0) to (64)", "affine.for %i = 1 to 64")
PREFIX_SUMS = PREFIX_SUMS.replace("load %sums[%i]", "load %sums[%i - 1]").replace("to 512", "to 9")


def searched(source, target):
    """The counterexample, or else how many runs showed none."""
    programs = read_programs([Text("src.mlir", source), Text("tgt.mlir", target)])
    with term_scope():
        problem, solver = problem_for(*(program.module for program in programs))
        try:
            return len(list(search_on_arrays(problem, (), solver)))
        except Refuted as refuted:
            return counterexample_of(refuted.replayed)


@pytest.fixture(scope="module")
def loops():
    need_tool("mlir-opt-22")
    return optimised(LAYERS, *TO_LOOPS)


def test_a_fault_between_two_sums_that_round_is_found_and_replays():
    need_tool("mlir-opt-22")
    texts = Text("src.mlir", LAYERS), Text("tgt.mlir", LAYERS.replace("subf", "addf"))
    report = validate(*(text.content for text in texts), method="run", timeout=60)
    story = report.functions[0].counterexample.story
    assert "every way to group and round its sums" in story
    again = WitnessFile.from_json(WitnessFile.of(report, *texts, Options()).to_json()).replay(300)
    assert (
        again.functions[0].counterexample.arguments == report.functions[0].counterexample.arguments
    )


@pytest.mark.parametrize(
    ("old", "new", "failure"),
    [
        ("= 0 to 96", "= 1 to 96", "value"),
        ("= 0 to 96", "= 0 to 97", "ub"),
        ("arith.mulf", "arith.addf", "value"),
        ("%cst = arith.constant 0.000000e+00", "%cst = ub.poison", "poison"),
    ],
)
def test_a_fault_in_one_loop_nest_is_found(loops, old, new, failure):
    before, found, after = loops.rpartition(old)
    assert found
    assert searched(LAYERS, before + new + after).failure == failure


def test_the_right_loops_have_none(loops):
    assert searched(LAYERS, loops) > 0


def test_loops_that_are_blocks_run_too(loops):
    blocks = optimised(loops, "--lower-affine", "--convert-scf-to-cf")
    assert searched(LAYERS, blocks) > 0
    assert searched(LAYERS, blocks.replace("subf", "addf")).failure == "value"


def test_a_result_that_was_never_filled_is_found(loops):
    lines = [line for line in loops.split("\n") if "affine.store %cst" not in line]
    assert "unspecified contents" in searched(LAYERS, "\n".join(lines)).story


def test_another_order_of_a_sum_is_no_fault_unless_the_source_fixes_its_own():
    assert searched(ROW_SUMS, BACKWARDS) > 0
    assert searched(ROW_SUMS, BACKWARDS.replace("to 512", "to 511")).failure == "memory"
    rounding = BACKWARDS.replace(
        "%new = arith.addf %held, %a", "%b = math.exp %a : f32\n%new = arith.addf %held, %b"
    )
    assert searched(rounding.replace("511 - %k", "%k"), rounding).failure == "memory"


def test_trips_that_depend_on_one_another_keep_their_order():
    unrolled = optimised(PREFIX_SUMS, UNROLL)
    assert searched(PREFIX_SUMS, unrolled) > 0
    assert searched(PREFIX_SUMS, PREFIX_SUMS.replace("[%i", "[64 - %i")).failure == "memory"


def test_no_counterexample_rests_on_a_source_that_races():
    assert searched(BACKWARDS.replace("load %sums[%i]", "load %sums[63 - %i]"), ROW_SUMS) == 0


def test_nor_on_contents_that_the_source_leaves_unspecified():
    need_tool("mlir-opt-22")
    assert searched(LAYERS.replace("outs(%zeros", "outs(%empty"), LAYERS) > 0
