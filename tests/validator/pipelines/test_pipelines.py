"""Real pipelines on small kernels: each is proved, and a twin with one edit is refuted."""

import pytest

from mlir_validator import validate
from mlir_validator.system.processes import run_process
from support.needs import PROJECT, need_tool

CONTRACTION = """
func.func @f(%a: memref<2x3xf32>, %b: memref<3x2xf32>, %c: memref<2x2xf32>) {
  %c0 = arith.constant 0 : index
  %pad = arith.constant 0.0 : f32
  %x = vector.transfer_read %a[%c0, %c0], %pad : memref<2x3xf32>, vector<2x3xf32>
  %y = vector.transfer_read %b[%c0, %c0], %pad : memref<3x2xf32>, vector<3x2xf32>
  %z = vector.transfer_read %c[%c0, %c0], %pad : memref<2x2xf32>, vector<2x2xf32>
  %r = vector.contract {
    indexing_maps = [affine_map<(i, j, k) -> (i, k)>, affine_map<(i, j, k) -> (k, j)>,
                     affine_map<(i, j, k) -> (i, j)>],
    iterator_types = ["parallel", "parallel", "reduction"]
  } %x, %y, %z : vector<2x3xf32>, vector<3x2xf32> into vector<2x2xf32>
  vector.transfer_write %r, %c[%c0, %c0] : vector<2x2xf32>, memref<2x2xf32>
  return
}
"""

TO_OUTER_PRODUCTS = """
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %f = transform.structured.match ops{["func.func"]} in %root
      : (!transform.any_op) -> !transform.any_op
    transform.apply_patterns to %f {
      transform.apply_patterns.vector.lower_contraction lowering_strategy = "outerproduct"
    } : !transform.any_op
    transform.yield
  }
}
"""

SCAN = """
func.func @f(%a: memref<?x?xi32>, %b: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?x?xi32>
  %m = memref.dim %a, %c1 : memref<?x?xi32>
  scf.for %i = %c0 to %n step %c1 {
    scf.for %j = %c1 to %m step %c1 {
      %one = arith.constant 1 : index
      %before = arith.subi %j, %one : index
      %x = memref.load %a[%i, %before] : memref<?x?xi32>
      %y = memref.load %a[%i, %j] : memref<?x?xi32>
      %weight = memref.load %b[%i] : memref<?xi32>
      %sum = arith.addi %x, %y : i32
      %scaled = arith.muli %sum, %weight : i32
      memref.store %scaled, %a[%i, %j] : memref<?x?xi32>
    }
  }
  return
}
"""

COUNTER = """
func.func @f(%a: memref<?xi32>, %b: memref<?xi32>) -> index {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = memref.dim %a, %c0 : memref<?xi32>
  %end = scf.for %i = %c0 to %n step %c1 iter_args(%at = %c0) -> index {
    %x = memref.load %a[%i] : memref<?xi32>
    memref.store %x, %b[%at] : memref<?xi32>
    %stride = arith.constant 5 : index
    %next = arith.addi %at, %stride : index
    scf.yield %next : index
  }
  return %end : index
}
"""

FLOOR_DIVISION = """
func.func @f(%a: i32, %b: i32) -> i32 {
  %r = arith.floordivsi %a, %b : i32
  return %r : i32
}
"""

MATMUL = """
func.func @f(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %c: memref<?x?xf32>) {
  linalg.matmul ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%c : memref<?x?xf32>)
  return
}
"""

TO_BLOCKS = "--convert-linalg-to-loops --convert-scf-to-cf"

# Each has a source, passes, and an edit that breaks the target.
PIPELINES = {
    "vectors in memory": (CONTRACTION, "--convert-vector-to-scf", ("%8, %2[%arg3]", "%8, %2[%c0]")),
    "fused multiply-adds": (
        CONTRACTION + TO_OUTER_PRODUCTS,
        "--transform-interpreter",
        ("extract %1[2]", "extract %1[1]"),
    ),
    "a scan's step": (SCAN, "--canonicalize", ("arith.addi", "arith.subi")),
    "a scan's range": (SCAN, "--canonicalize", ("= %c1 to", "= %dim to")),
    "a scan's writes": (SCAN, "--canonicalize", ("memref.store %5", "memref.store %4")),
    "a counter": (COUNTER, "--test-loop-unrolling=unroll-factor=3", ("constant 5", "constant 4")),
    "a cycle of blocks": (MATMUL, TO_BLOCKS, ("arith.cmpi slt, %4", "arith.cmpi sle, %4")),
    "a counter of blocks": (MATMUL, TO_BLOCKS, ("arith.addi %4, %c1", "arith.addi %4, %dim")),
    "a while loop": (COUNTER, "--scf-for-to-while", ("%arg2, %c1", "%arg2, %dim")),
    "floor division": (FLOOR_DIVISION, "--arith-expand", ("arith.andi", "arith.ori")),
}


@pytest.mark.parametrize(("source", "passes", "edit"), PIPELINES.values(), ids=PIPELINES)
def test_the_output_is_proved_and_its_twin_refuted(source, passes, edit):
    target = compiled(source, passes)
    assert validate(source, target, timeout=120).verdict == "proved"
    assert edit[0] in target, target
    assert validate(source, target.replace(*edit), timeout=120).verdict == "counterexample"


def compiled(source, passes):
    return run_process([need_tool("mlir-opt-22"), *passes.split()], source, 60).stdout


@pytest.mark.parametrize("method", ["auto", "bounded"])
def test_padding_a_float_sum_with_zero_is_wrong_only_when_strict(method):
    source = MATMUL.replace("memref<?x?", "tensor<1x1").replace("linalg", "%r = linalg")
    source = source.replace(">)\n  return", ">) -> tensor<1x1xf32>\n  return %r : tensor<1x1xf32>")
    source = source.replace(">) {", ">) -> tensor<1x1xf32> {")
    target = compiled(source, "--linalg-block-pack-matmul=block-factors=2,2,2")
    assert validate(source, target, method=method).verdict == "proved"
    assert validate(source, target, method=method, strict_float=True).verdict == "counterexample"


def test_an_affine_subtraction_is_a_sum_with_a_product():
    source = """
    func.func @f(%a: index, %b: index) -> index {
      %r = affine.apply affine_map<(a, b) -> (a - b)>(%a, %b)
      return %r : index
    }"""
    target = compiled(source, "--lower-affine")
    assert validate(source, target).verdict == "proved"
    assert validate(source, target.replace("-1", "-2")).verdict == "counterexample"


def test_a_witness_is_traced_back_through_an_earlier_op():
    source = (PROJECT / "benchmarks" / "triage_pipeline.mlir").read_text()
    report = validate(source, compiled(source, "--transform-interpreter"), function="row_sums")
    assert report.functions[0].counterexample.failure == "poison"


def test_threads_that_write_different_parts_of_one_output_do_not_race():
    source = """
    func.func @f(%m: memref<4xi32>, %x: memref<1xi32>) {
      scf.forall (%t) in (2) {
        %view = memref.subview %m[%t] [3] [1]
          : memref<4xi32> to memref<3xi32, strided<[1], offset: ?>>
        linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i + 1)>],
                        iterator_types = ["parallel"]}
            ins(%x : memref<1xi32>) outs(%view : memref<3xi32, strided<[1], offset: ?>>) {
        ^bb0(%in: i32, %out: i32):
          %sum = arith.addi %in, %out : i32
          linalg.yield %sum : i32
        }
      }
      return
    }"""
    [swapped] = validate(source, source.replace("%in, %out :", "%out, %in :")).functions
    assert (swapped.verdict, swapped.warnings) == ("proved", ())
    assert validate(source, source.replace("addi", "subi")).verdict == "counterexample"
