// Tiles the reduction into partial results, and merges them after the loop.
//! tool = "builtin"
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {root} in %module
        : (!transform.any_op) -> !transform.any_op
    %fill, %partial, %merge, %loop = transform.structured.tile_reduction_using_for %op
        by tile_sizes = [0, 2]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
