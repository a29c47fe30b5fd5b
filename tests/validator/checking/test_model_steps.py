"""What lowering whole models needs of the prover, each with wrong twins."""

import pytest

from mlir_validator import validate

ARGMAX = """func.func @f(%a: memref<?x?xi8>, %best: memref<?xi8>, %at: memref<64xindex>) {
  %c0 = arith.constant 0 : index
  %n = memref.dim %a, %c0 : memref<?x?xi8>
  %own = memref.alloc() : memref<64xi8>
  affine.for %t = 0 to 64 step 4 {
    %tile = memref.alloc() : memref<4xi8>
    affine.for %i = 0 to 4 {
      %first = affine.load %best[%t + %i] : memref<?xi8>
      affine.store %first, HELD
    }
    affine.for %k = 0 to %n {
      affine.for %i = 0 to 4 {
        %e = affine.load %a[%k, %t + %i] : memref<?x?xi8>
        %old = affine.load HELD
        %where = affine.load %at[%t + %i] : memref<64xindex>
        %wins = arith.cmpi sgt, %e, %old : i8
        %new = arith.select %wins, %e, %old : i8
        %place = arith.select %wins, %k, %where : index
        affine.store %new, HELD
        affine.store %place, %at[%t + %i] : memref<64xindex>
      }
    }
  }
  return
}"""
IN_A_TILE = ARGMAX.replace("HELD", "%tile[%i] : memref<4xi8>")
STRAY = "affine.store %k, %at[0] : memref<64xindex>\naffine.store %new,"

STRIDED = """func.func @f(%a: tensor<?xf32>, %w: tensor<8x64xf32>, %x: f32) -> f32 {
  %r = affine.for %i = 0 to 8 iter_args(%outer = %x) -> f32 {
    %s = affine.for %t = 0 to 64 step 4 iter_args(%tile = %outer) -> f32 {
      %u = affine.for %k = 0 to 4 iter_args(%acc = %tile) -> f32 {
        %half = affine.apply affine_map<(i) -> ((i + 1) floordiv 2)>(%i)
        %column = affine.apply affine_map<(t, k) -> (t + k)>(%t, %k)
        %e = tensor.extract %a[%half] : tensor<?xf32>
        %f = tensor.extract %w[%i, %column] : tensor<8x64xf32>
        %p = arith.mulf %e, %f : f32
        %new = arith.addf %acc, %p : f32
        affine.yield %new : f32
      }
      affine.yield %u : f32
    }
    affine.yield %s : f32
  }
  return %r : f32
}"""
IN_EIGHTS = STRIDED.replace("step 4", "step 8").replace("to 4", "to 8")

SUMS = """func.func @f(%a: tensor<?x?xf32>, %x: tensor<?xf32>) -> (tensor<?xf32>, tensor<?xf32>) {
  %dead = linalg.reduce { arith.addf } ins(%a : tensor<?x?xf32>) outs(%x : tensor<?xf32>)
    dimensions = [1]
  %live = linalg.reduce { arith.addf } ins(%a : tensor<?x?xf32>) outs(%x : tensor<?xf32>)
    dimensions = [1]
  %negated = arith.negf %live : tensor<?xf32>
  return %live, %negated : tensor<?xf32>, tensor<?xf32>
}"""

PAIRS = {
    "one result of an argmax is in a tile": (
        ARGMAX.replace("HELD", "%own[%t + %i] : memref<64xi8>"),
        IN_A_TILE,
        IN_A_TILE.replace("affine.store %new,", STRAY),
        IN_A_TILE.replace("%old = affine.load %tile[%i]", "%old = affine.load %tile[3 - %i]"),
    ),
    "a quotient is no coordinate": (STRIDED, IN_EIGHTS, IN_EIGHTS.replace("(i + 1)", "i")),
    "a dead copy is no partner": (
        SUMS,
        SUMS.replace("%dead =", "%unused = arith.negf %x : tensor<?xf32>\n%dead ="),
        SUMS.replace("negf %live", "negf %dead"),
    ),
}


@pytest.mark.parametrize("name", PAIRS)
def test_only_the_right_target_is_proved(name):
    source, *targets = PAIRS[name]
    verdicts = [validate(source, x, method="prove", may_alias=False).verdict for x in targets]
    assert verdicts == ["proved", *["unknown"] * (len(targets) - 1)]
