// Seen in mlir-opt 22.1.8: The vectorizer takes tensor.extract at index i + i for a contiguous
// load.
func.func @f(%x: tensor<8xi32>, %init: tensor<4xi32>) -> tensor<4xi32> {
  %top = arith.constant 3 : index
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%init : tensor<4xi32>) {
  ^bb0(%o: i32):
    %i = linalg.index 0 : index
    %p = arith.addi %i, %i : index
    %v = tensor.extract %x[%p] : tensor<8xi32>
    linalg.yield %v : i32
  } -> tensor<4xi32>
  return %r : tensor<4xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    transform.structured.vectorize %op {vectorize_nd_extract} : !transform.any_op
    transform.yield
  }
}
