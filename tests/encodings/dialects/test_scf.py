import pytest

from support.runner import assert_agrees_with_runner
from support.running import POISON, execute

PROGRAM = """
func.func @signed(%lb: i8, %ub: i8, %step: i8) -> i32 {
  %zero = arith.constant 0 : i32
  %three = arith.constant 3 : i32
  %r = scf.for %i = %lb to %ub step %step iter_args(%acc = %zero) -> i32 : i8 {
    %wide = arith.extsi %i : i8 to i32
    %scaled = arith.muli %acc, %three : i32
    %next = arith.addi %scaled, %wide : i32
    scf.yield %next : i32
  }
  return %r : i32
}
func.func @unsigned(%lb: i8, %ub: i8, %step: i8) -> i8 {
  %r = scf.for unsigned %i = %lb to %ub step %step iter_args(%acc = %step) -> i8 : i8 {
    %next = arith.addi %acc, %i : i8
    scf.yield %next : i8
  }
  return %r : i8
}
func.func @choice(%c: i1, %m: memref<1xi32>) -> i32 {
  %i = arith.constant 0 : index
  %seven = arith.constant 7 : i32
  scf.if %c { memref.store %seven, %m[%i] : memref<1xi32> }
  %r = scf.if %c -> i32 { scf.yield %seven : i32 } else {
    %x = memref.load %m[%i] : memref<1xi32>
    scf.yield %x : i32
  }
  return %r : i32
}
func.func @switch(%k: index, %a: i32, %b: i32, %c: i32) -> i32 {
  %r = scf.index_switch %k -> i32
  case 2 { scf.yield %a : i32 }
  case -5 { scf.yield %b : i32 }
  default { scf.yield %c : i32 }
  return %r : i32
}
func.func @climb(%start: i4, %stop: i4, %step: i4) -> (i4, i4) {
  %r:2 = scf.while (%x = %start) : (i4) -> (i4, i4) {
    %next = arith.addi %x, %step : i4
    %more = arith.cmpi ne, %x, %stop : i4
    scf.condition(%more) %x, %next : i4, i4
  } do {
  ^bb0(%x: i4, %next: i4):
    scf.yield %next : i4
  }
  return %r#0, %r#1 : i4, i4
}
func.func @reduce(%m: memref<?x?xi32>, %lb: index, %step: index) -> (i32, i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %five = arith.constant 5 : i32
  %rows = memref.dim %m, %c0 : memref<?x?xi32>
  %columns = memref.dim %m, %c1 : memref<?x?xi32>
  %r:2 = scf.parallel (%i, %j) = (%c0, %lb) to (%rows, %columns) step (%c1, %step)
      init (%five, %five) -> (i32, i32) {
    %x = memref.load %m[%i, %j] : memref<?x?xi32>
    memref.store %five, %m[%i, %j] : memref<?x?xi32>
    scf.reduce(%x, %x : i32, i32) {
    ^bb0(%a: i32, %b: i32):
      %sum = arith.addi %a, %b : i32
      scf.reduce.return %sum : i32
    }, {
    ^bb0(%a: i32, %b: i32):
      %most = arith.maxsi %a, %b : i32
      scf.reduce.return %most : i32
    }
  }
  return %r#0, %r#1 : i32, i32
}
func.func @spread(%t: tensor<2xi32>, %out: tensor<2x6xi32>, %gap: index) -> tensor<2x6xi32> {
  %r = scf.forall (%i) = (0) to (4) step (2) shared_outs(%o = %out) -> tensor<2x6xi32> {
    %at = arith.muli %i, %gap : index
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[1, %at] [1, 2] [1, 1]
        : tensor<2xi32> into tensor<2x6xi32>
    }
  }
  return %r : tensor<2x6xi32>
}
func.func @shift(%m: memref<4xi32>, %by: index) {
  scf.forall (%i) in (2) {
    %j = arith.addi %i, %by : index
    %x = memref.load %m[%j] : memref<4xi32>
    memref.store %x, %m[%i] : memref<4xi32>
  }
  return
}
"""
ROWS = [[1, 2, 3, 4, 5, 6], [7, 8, 9, 10, 11, 12]]


def test_agrees_with_the_runner():
    calls = [
        *(("signed", *x) for x in [(-5, 6, 3), (4, 4, 1), (7, -7, 2), (-128, 127, 51)]),
        *(("unsigned", *x) for x in [(100, -56, 30), (-3, 5, 1), (0, 9, 2)]),
        *(("choice", c, [3]) for c in (0, -1)),
        *(("switch", k, 10, 20, 30) for k in (2, -5, 0)),
        *(("climb", *x) for x in [(1, 1, 0), (5, -3, 2), (0, 1, 3)]),
        *(("reduce", ROWS, *x) for x in [(0, 1), (1, 2), (6, 1), (9, 4)]),
        *(("spread", [-1, -2], ROWS, gap) for gap in (1, 2)),
        *(("shift", [1, 2, 3, 4], by) for by in (0, 2)),
    ]
    assert all(outcome.ub is None for outcome in assert_agrees_with_runner(PROGRAM, calls))


def test_an_induction_variable_of_the_target_wraps():
    [wrapped] = assert_agrees_with_runner(PROGRAM, [("signed", 100, 120, 50)])
    assert wrapped.results != [100]


def test_an_overflowing_induction_variable_of_the_source_is_assumed_away():
    assert "overflows" in execute(PROGRAM, 100, 120, 50, function="signed", as_source=True).ub


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (("signed", 0, 4, 0), "step 0 is not positive"),
        (("signed", 4, 0, -1), "step -1 is not positive"),
        (("signed", 0, POISON, 1), "poison is used as a loop bound"),
        (("signed", 0, 127, 2), "never ends"),
        (("unsigned", 0, 4, 0), "step 0 is not positive"),
        (("choice", POISON, [3]), "poison is used as a branch condition"),
        (("switch", POISON, 1, 2, 3), "poison is used as a branch condition"),
        (("climb", 0, 1, 2), "never ends"),
        (("climb", 0, POISON, 2), "poison is used as a branch condition"),
        (("reduce", ROWS, 0, 0), "step 0 is not positive"),
        (("spread", [1, 2], ROWS, 0), "race"),
        (("spread", [1, 2], ROWS, 3), "outside the shape"),
        (("shift", [1, 2, 3, 4], 1), "race"),
    ],
)
def test_undefined_behaviour(call, reason):
    assert reason in execute(PROGRAM, *call[1:], function=call[0]).ub
