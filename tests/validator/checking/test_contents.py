"""Fresh contents that the source computes with are shared only where allocations correspond."""

from dataclasses import replace

import pytest

from mlir_validator import validate
from mlir_validator.checking.options import Options
from mlir_validator.pipelines.witnesses import WitnessFile
from mlir_validator.syntax import Text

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


def rows(place="%i", read="%c0", op="muli"):
    return f"""func.func @f(%out: memref<3xi8>) {{
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  scf.for %i = %c0 to %c3 step %c1 {{
    %backwards = arith.subi %c2, %i : index
    %e = memref.alloca() : memref<2xi8>
    %x = memref.load %e[{read}] : memref<2xi8>
    %y = arith.{op} %x, %x : i8
    memref.store %y, %out[{place}] : memref<3xi8>
  }}
  return
}}"""


def test_a_reordered_loop_around_an_allocation_is_no_counterexample():
    [result] = validate(rows(), rows("%backwards")).functions
    assert result.verdict in ("proved", "unknown")
    assert not any("did not confirm" in warning for warning in result.warnings)


@pytest.mark.parametrize("fault", [{"op": "addi"}, {"read": "%c1"}])
def test_a_fault_in_a_reordered_loop_is_refuted(fault):
    assert validate(rows(), rows("%backwards", **fault)).verdict == "counterexample"


def test_the_replay_itself_refuses_contents_that_a_target_does_not_share():
    """Whichever search proposes them: here, that of a witness file."""
    texts = Text("s", rows()), Text("t", rows(op="addi"))
    saved = WitnessFile.of(validate(rows(), rows(op="addi")), *texts, Options())
    assert saved.replay().verdict == "counterexample"
    unshared = replace(saved, target=Text("t", rows()), witness={**saved.witness, "aliases": {}})
    assert "no allocation that corresponds" in unshared.replay().reason
