"""Differences that do not show in any element's term. None may be proved; each twin must be."""

import pytest

from mlir_validator import validate

CALL = """
func.func private @outside(memref<4xi32>, memref<4xi32>)
func.func @f(%m: memref<4xi32>) {
  %copy = memref.alloc() : memref<4xi32>
  memref.copy %m, %copy : memref<4xi32> to memref<4xi32>
  %same = memref.cast %m : memref<4xi32> to memref<4xi32>
  func.call @outside(%m, %m) : (memref<4xi32>, memref<4xi32>) -> ()
  return
}"""

CONVOLUTION = """
func.func @f(%a: tensor<4xi32>, %k: tensor<2xi32>, %o: tensor<2xi32>) -> tensor<2xi32> {
  %r = linalg.conv_1d ins(%a, %k : tensor<4xi32>, tensor<2xi32>) outs(%o : tensor<2xi32>)
    -> tensor<2xi32>
  return %r : tensor<2xi32>
}"""

MAXIMA = """
func.func @f(%x: f32, %y: f32, %p: f32, %q: f32) -> (f32, f32) {
  %m = arith.maxnumf %p, %q : f32
  %r = arith.maximumf %x, %y fastmath<nnan> : f32
  return %m, %r : f32, f32
}"""


def with_cached_maps(first):
    maps = ", ".join(f"affine_map<(i, j) -> ({axis})>" for axis in (first, "j", "i"))
    return f"conv_1d {{linalg.memoized_indexing_maps = [{maps}]}}"


@pytest.mark.parametrize(
    ("source", "old", "right", "wrong"),
    [
        (CALL, "(%m, %m)", "(%same, %m)", "(%copy, %m)"),
        (CONVOLUTION, "conv_1d", with_cached_maps("j + i"), with_cached_maps("2 * i + j")),
        (MAXIMA, "maximumf %x, %y", "maximumf %y, %x", "maxnumf %x, %y"),
    ],
    ids=["a callee sees overlap", "cached maps decide the lowering", "either zero may win"],
)
def test_only_the_right_twin_is_proved(source, old, right, wrong):
    assert validate(source, source.replace(old, right)).verdict == "proved"
    verdict = validate(source, source.replace(old, wrong)).verdict
    assert verdict in ("counterexample", "unknown", "unsupported")
