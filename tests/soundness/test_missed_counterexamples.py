"""One thing that an engine cannot follow must not hide a plain fault."""

import pytest

from mlir_validator import validate

COUNTING = """
func.func @f(%a: memref<SIZExi32>, %x: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %step = arith.constant STEP : index
  %n = memref.dim %a, %c0 : memref<SIZExi32>
  cf.br ^test(%c0, %x : index, i32)
^test(%i: index, %sum: i32):
  %more = arith.cmpi slt, %i, %n : index
  cf.cond_br %more, ^body, ^done
^body:
  %e = memref.load %a[%i] : memref<SIZExi32>
  %new = arith.addi %sum, %e : i32
  memref.store %new, %a[%i] : memref<SIZExi32>
  %next = arith.addi %i, %step : index
  cf.br ^test(%next, %new : index, i32)
^done:
  return %sum : i32
}"""


@pytest.mark.parametrize("size", ["5", "?"])
def test_a_loop_that_stores_and_never_ends(size):
    source, target = (COUNTING.replace("SIZE", size).replace("STEP", step) for step in "10")
    [report] = validate(source, target).functions
    assert report.counterexample.failure == "ub"
    assert "never ends" in report.counterexample.story


DRAINING = """
func.func @f(%x: i32) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %five = arith.constant 5 : i32
  %left = memref.alloca() : memref<i32>
  memref.store %five, %left[] : memref<i32>
  scf.while : () -> () {
    %n = memref.load %left[] : memref<i32>
    %more = arith.cmpi sgt, %n, %zero : i32
    scf.condition(%more)
  } do {
    %n = memref.load %left[] : memref<i32>
    %less = arith.subi %n, %one : i32
    memref.store %less, %left[] : memref<i32>
    scf.yield
  }
  return RESULT : i32
}"""


def test_a_loop_whose_only_progress_is_in_memory_does_end():
    plain = "func.func @f(%x: i32) -> i32 { return %x : i32 }"
    assert validate(plain, DRAINING.replace("RESULT", "%x")).verdict == "proved"
    assert validate(DRAINING.replace("RESULT", "%one"), plain).verdict == "counterexample"


FRESH_SUM = """
func.func @f(%n: index, %x: i8) -> i8 {
  %c1 = arith.constant 1 : index
  %first = arith.constant FIRST : index
  %fresh = tensor.empty(%n) : tensor<?xi8>
  %r = scf.for %i = %first to %n step %c1 iter_args(%acc = %x) -> i8 {
    %e = tensor.extract %fresh[%i] : tensor<?xi8>
    %new = arith.addi %acc, %e : i8
    scf.yield %new : i8
  }
  return %r : i8
}"""


def test_a_size_at_which_allocations_do_not_pair_does_not_end_the_search():
    source, target = (FRESH_SUM.replace("FIRST", first) for first in "01")
    assert validate(source, target).verdict == "counterexample"


DOT = """
func.func @f(%a: vector<3xf32>, %b: vector<3xf32>, %x: f32) -> f32 {
  %products = arith.mulf %a, %b : vector<3xf32>
  %r = vector.reduction <add>, %products, %x : vector<3xf32> into f32
  return %r : f32
}"""
CONTRACTED = """
#each = affine_map<(k) -> (k)>
func.func @f(%a: vector<3xf32>, %b: vector<3xf32>, %x: f32) -> f32 {
  %r = vector.contract {indexing_maps = [#each, #each, affine_map<(k) -> ()>],
    iterator_types = ["reduction"]} %a, OTHER, %x : vector<3xf32>, vector<3xf32> into f32
  return %r : f32
}"""


def test_a_contraction_may_add_its_accumulator_last():
    options = {"order": "sequential", "strict_float": True}
    [report] = validate(DOT, CONTRACTED.replace("OTHER", "%b"), **options).functions
    assert "choice of grouping" in report.counterexample.story
    assert validate(DOT, CONTRACTED.replace("OTHER", "%a"), **options).verdict == "counterexample"


GLOBAL = """
memref.global @g : memref<i32>
func.func @f(%m: memref<i32>, %x: i32) {
  %g = memref.get_global @g : memref<i32>
  memref.store %x, FIRST[] : memref<i32>
  memref.store %x, SECOND[] : memref<i32>
  return
}"""


@pytest.mark.parametrize("may_alias", [True, False])
def test_a_proof_says_when_it_takes_arguments_to_miss_the_globals(may_alias):
    source = GLOBAL.replace("FIRST", "%m").replace("SECOND", "%g")
    target = GLOBAL.replace("FIRST", "%g").replace("SECOND", "%m")
    [report] = validate(source, target, may_alias=may_alias).functions
    assert report.verdict == "proved"
    assert any("--no-may-alias" in each for each in report.assumptions) != may_alias
