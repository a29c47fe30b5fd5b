// Seen in mlir-opt 22.1.8: Partial-reduction tiling (scf.forall) leaves linalg.index relative to
// the per-thread chunk.
func.func @f(%x: tensor<6xi32>, %init: tensor<i32>) -> tensor<i32> {
  %r = linalg.generic {indexing_maps = [affine_map<(k) -> (k)>, affine_map<(k) -> ()>], iterator_types = ["reduction"]}
      ins(%x : tensor<6xi32>) outs(%init : tensor<i32>) {
  ^bb0(%a: i32, %acc: i32):
    %pos = linalg.index 0 : index
    %w = arith.index_cast %pos : index to i32
    %p = arith.muli %a, %w : i32
    %s = arith.addi %p, %acc : i32
    linalg.yield %s : i32
  } -> tensor<i32>
  return %r : tensor<i32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %fill, %part, %merge, %loop = transform.structured.tile_reduction_using_forall %op by num_threads = [2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
