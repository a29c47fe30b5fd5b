"""Fresh contents that the source computes with are shared only where allocations correspond."""

import pytest

from mlir_validator import validate

EMPTY = "%e = tensor.empty() : tensor<2xi8>"


def tiles(before="", inside="", op="muli"):
    return f"""func.func @f(%out: tensor<8xi8>) -> tensor<8xi8> {{
  {before}
  %r = scf.forall (%i) = (0) to (8) step (2) shared_outs(%o = %out) -> (tensor<8xi8>) {{
    {inside}
    %x = arith.{op} %e, %e : tensor<2xi8>
    scf.forall.in_parallel {{
      tensor.parallel_insert_slice %x into %o[%i] [2] [1] : tensor<2xi8> into tensor<8xi8>
    }}
  }}
  return %r : tensor<8xi8>
}}"""


@pytest.mark.parametrize(("ours", "theirs"), [("before", "inside"), ("inside", "before")])
def test_an_allocation_that_moves_across_a_loop_is_no_counterexample(ours, theirs):
    [result] = validate(tiles(**{ours: EMPTY}), tiles(**{theirs: EMPTY})).functions
    assert result.verdict == "unknown"
    assert "no allocation that corresponds" in result.reason


@pytest.mark.parametrize("place", ["before", "inside"])
def test_a_fault_beside_an_allocation_that_stays_is_refuted(place):
    report = validate(tiles(**{place: EMPTY}), tiles(**{place: EMPTY}, op="addi"))
    assert report.verdict == "counterexample"
