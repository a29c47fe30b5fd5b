// Seen in mlir-opt 22.1.8: linalg.index not remapped.
func.func @f(%a0: tensor<4xi32>, %o0: tensor<4xi32>) -> (tensor<4xi32>) {
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%a0 : tensor<4xi32>) outs(%o0 : tensor<4xi32>) {
  ^bb0(%x0: i32, %y0: i32):
    %i = linalg.index 0 : index
    %k = arith.index_cast %i : index to i32
    %s = arith.addi %k, %x0 : i32
    linalg.yield %s : i32
  } -> (tensor<4xi32>)
  func.return %r : tensor<4xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %p = transform.structured.pack %op packed_sizes = [2] : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
