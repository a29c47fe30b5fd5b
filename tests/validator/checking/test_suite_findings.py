"""Kinds of pairs that compilers' own tests are full of, each with a wrong twin."""

import pytest

from mlir_encodings.machine.inputs import Contents, Inputs
from mlir_validator import validate
from mlir_validator.checking.solving.budget import TimedOut
from mlir_validator.checking.solving.shrinking import shrink

LOW_BITS = """func.func @f(%a: i16, %k: i8) -> i16 {
  %wide = arith.extui %k : i8 to i16
  %r = arith.ori %a, %wide : i16
  return %r : i16
}"""
IN_HALVES = """func.func @f(%a: vector<2xi8>, %k: i8) -> vector<2xi8> {
  %half = vector.extract %a[0] : i8 from vector<2xi8>
  %new = arith.ori %half, %k : i8
  %r = vector.insert %new, %a[0] : i8 into vector<2xi8>
  return %r : vector<2xi8>
}"""
SAME = "func.func @f(%a: {0}) -> {0} {{ return %a : {0} }}"


def test_a_wide_integer_may_be_passed_in_halves_the_low_one_first():
    [right] = validate(LOW_BITS, IN_HALVES).functions
    assert right.verdict == "proved" and "its low and its high half" in right.assumptions[-1]
    assert validate(LOW_BITS, IN_HALVES.replace("[0]", "[1]")).verdict == "counterexample"


@pytest.mark.parametrize(
    ("type", "verdict"),
    [("vector<3x2xi8>", "proved"), ("vector<2x3xi8>", "error"), ("vector<3xi8>", "error")],
)
def test_no_other_type_stands_for_a_wide_vector(type, verdict):
    assert validate(SAME.format("vector<3xi16>"), SAME.format(type)).verdict == verdict


COLLAPSED = """func.func @f(%m: memref<?x?xi8>, %i: index) -> i8 {
  %flat = memref.collapse_shape %m [[0, 1]] : memref<?x?xi8> into memref<?xi8>
  %r = memref.load %flat[%i] : memref<?xi8>
  return %r : i8
}"""
DIVIDED = """func.func @f(%m: memref<?x?xi8>, %i: index) -> i8 {
  %one = arith.constant 1 : index
  %n = memref.dim %m, %one : memref<?x?xi8>
  %at:2 = affine.delinearize_index %i into (%n) : index, index
  %r = memref.load %m[%at#0, %at#1] : memref<?x?xi8>
  return %r : i8
}"""


def test_a_quotient_by_one_size_stays_below_the_other():
    assert validate(COLLAPSED, DIVIDED, method="prove").verdict == "proved"
    wrong = DIVIDED.replace("constant 1", "constant 0")
    assert validate(COLLAPSED, wrong).verdict == "counterexample"


def test_a_fault_among_many_tied_sizes_is_found():
    source = """func.func @f(%t: tensor<?x?xi8>, %a: index, %b: index, %c: index, %d: index,
        %e: index, %g: index) -> index {
      %r = tensor.expand_shape %t [[0, 1, 2], [3, 4, 5]] output_shape [%a, %b, %c, %d, %e, %g]
        : tensor<?x?xi8> into tensor<?x?x?x?x?x?xi8>
      %n = arith.minsi %b, %e : index
      return %n : index
    }"""
    target = source.replace("minsi", "maxsi")
    [found] = validate(source, target).functions
    (rows, columns), *sizes = [x.shape or x.values[0] for x in found.counterexample.arguments]
    assert (rows, columns) == (sizes[0] * sizes[1] * sizes[2], sizes[3] * sizes[4] * sizes[5])
    assert sizes[1] != sizes[4]


def test_a_counterexample_outlasts_the_time_for_shrinking_it():
    def fails(_):
        raise TimedOut

    inputs = Inputs({}, {"%x": Contents(0, {(): 9})})
    assert shrink(inputs, fails, 10).contents == inputs.contents


def test_an_unknown_op_may_not_mind_the_order_of_a_loops_trips():
    source = """func.func @f() {
      affine.for %i = 0 to 3 {
        %j = affine.apply affine_map<(i) -> (i)>(%i)
        "my.op"(%j) : (index) -> ()
      }
      return
    }"""
    assert validate(source, source.replace("-> (i)", "-> (2 - i)")).verdict == "unsupported"
    assert validate(source, source.replace("-> (i)", "-> (3 - i)")).verdict == "counterexample"
