// Seen in mlir-opt 22.1.8: Fusing a producer with an i mod 4 input map sizes its input slice from
// the last index (2 rows), though 4 rows are read.
func.func @f(%x: tensor<4x2xi32>, %init: tensor<6x2xi32>) -> tensor<6x2xi32> {
  %p = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i mod 4, j)>, affine_map<(i, j) -> (i, j)>], iterator_types = ["parallel", "parallel"]}
      ins(%x : tensor<4x2xi32>) outs(%init : tensor<6x2xi32>) {
  ^bb0(%a: i32, %o: i32):
    linalg.yield %a : i32
  } -> tensor<6x2xi32>
  %r = linalg.copy ins(%p : tensor<6x2xi32>) outs(%init : tensor<6x2xi32>) -> tensor<6x2xi32>
  return %r : tensor<6x2xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.copy"]} in %root : (!transform.any_op) -> !transform.any_op
    %t, %l = transform.structured.fuse %op tile_sizes [0, 1] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
