import pytest

from support.runner import assert_agrees_with_runner
from support.running import POISON, execute

PROGRAM = """
#semi = affine_map<(d)[s] -> (d floordiv s + (d mod s) * 100 + (d ceildiv s) * 10000)>
func.func @apply(%d: index, %s: index) -> (index, index, index) {
  %a = affine.apply #semi(%d)[%s]
  %b = affine.min affine_map<(d)[s] -> (d * s, 4, s - d)>(%d)[%s]
  %c = affine.max affine_map<(d)[s] -> (d * s, 4, s - d)>(%d)[%s]
  return %a, %b, %c : index, index, index
}
func.func @loop(%m: memref<9xi32>, %lb: index, %ub: index) -> i32 {
  %zero = arith.constant 0 : i32
  %r = affine.for %i = max affine_map<()[s] -> (s, 0)>()[%lb]
      to min affine_map<()[s] -> (s, 10)>()[%ub] step 2 iter_args(%acc = %zero) -> i32 {
    affine.prefetch %m[%i + 20], read, locality<3>, data : memref<9xi32>
    %x = affine.load %m[%i] : memref<9xi32>
    %next = affine.if affine_set<(d) : (d mod 3 == 0, d - 1 >= 0)>(%i) -> i32 {
      affine.store %acc, %m[%i - 1] : memref<9xi32>
      affine.yield %acc : i32
    } else {
      %sum = arith.addi %acc, %x : i32
      affine.yield %sum : i32
    }
    affine.yield %next : i32
  }
  return %r : i32
}
func.func @vectors(%m: memref<2x4xi32>, %from: index, %to: index) {
  %v = affine.vector_load %m[0, symbol(%from)] : memref<2x4xi32>, vector<2xi32>
  affine.vector_store %v, %m[1, symbol(%to)] : memref<2x4xi32>, vector<2xi32>
  return
}
func.func @split(%x: index, %n: index) -> (index, index, index) {
  %r:3 = affine.delinearize_index %x into (%n, 3) : index, index, index
  return %r#0, %r#1, %r#2 : index, index, index
}
func.func @split_bounded(%x: index) -> (index, index) {
  %r:2 = affine.delinearize_index %x into (2, 3) : index, index
  return %r#0, %r#1 : index, index
}
func.func @merge(%i: index, %j: index, %n: index) -> (index, index) {
  %a = affine.linearize_index [%i, %j] by (%n) : index
  %b = affine.linearize_index disjoint [%i, %j] by (4, %n) : index
  return %a, %b : index, index
}
"""
REDUCTION = """
func.func @{kind}(%m: memref<4x{type}>, %n: index) -> {type} {{
  %r = affine.parallel (%i) = (max(0, -3)) to (min(symbol(%n), 4)) reduce ("{kind}") -> {type} {{
    %x = affine.load %m[%i] : memref<4x{type}>
    affine.yield %x : {type}
  }}
  return %r : {type}
}}
"""
NINE, ROWS = list(range(1, 10)), [[1, 2, 3, 4], [5, 6, 7, 8]]


def test_agrees_with_the_runner():
    calls = [
        *(("apply", d, s) for d in (-7, -6, 0, 7) for s in (1, 3)),
        *(("loop", NINE, *x) for x in [(-4, 20), (1, 8), (5, 2)]),
        *(("vectors", ROWS, *x) for x in [(0, 2), (2, 1)]),
        *(("split", x, 4) for x in (0, 11, 12, 100, -1, -14)),
        ("split_bounded", 5),
        *(("merge", *x) for x in [(3, 4, 5), (-2, 1, 5), (1, 7, 5)]),
    ]
    assert all(outcome.ub is None for outcome in assert_agrees_with_runner(PROGRAM, calls))


def test_reductions_agree_with_the_runner():
    kinds = dict.fromkeys(["addi", "muli", "andi", "ori"], "i8")
    kinds |= dict.fromkeys(["addf", "mulf", "maximumf", "minimumf"], "f32")
    text = "".join(REDUCTION.format(kind=kind, type=type) for kind, type in kinds.items())
    assert_agrees_with_runner(text, [(kind, [7, -3, 5, 6], n) for kind in kinds for n in (0, 3, 9)])


@pytest.mark.parametrize(
    ("call", "reason"),
    [
        (("apply", 1, 0), "is not positive"),
        (("apply", 1, -2), "is not positive"),
        (("apply", 1, POISON), "poison is used as a divisor"),
        (("loop", NINE, 1, 10), "outside the shape"),
        (("loop", NINE, POISON, 3), "poison is used as a loop bound"),
        (("vectors", ROWS, 3, 0), "outside the shape"),
        (("vectors", ROWS, 0, -1), "outside the shape"),
        (("split", 1, 0), "is not positive"),
    ],
)
def test_undefined_behaviour(call, reason):
    assert reason in execute(PROGRAM, *call[1:], function=call[0]).ub


@pytest.mark.parametrize(
    ("call", "results"),
    [
        (("apply", POISON, 2), [POISON] * 3),
        (("split_bounded", 5), [1, 2]),
        (("split_bounded", 6), [POISON, POISON]),
        (("merge", -1, 4, 5), [-1, -1]),
        (("merge", 1, 5, 5), [10, POISON]),
        (("merge", 4, 0, 5), [20, POISON]),
    ],
)
def test_poison(call, results):
    assert execute(PROGRAM, *call[1:], function=call[0]).results == results


def test_no_term_of_a_linearized_index_overflows_in_the_source():
    def as_source(*arguments):
        return execute(PROGRAM, *arguments, function="merge", as_source=True)

    assert "overflows" in as_source(2, -5, 2**62).ub
    assert as_source(1, -5, 2**62).results == [2**62 - 5, POISON]
