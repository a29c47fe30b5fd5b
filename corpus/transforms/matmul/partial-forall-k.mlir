// Gives each of two threads a part of the reduction, and merges their results.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {root} in %module
        : (!transform.any_op) -> !transform.any_op
    %fill, %partial, %merge, %forall = transform.structured.tile_reduction_using_forall %op
        by num_threads = [0, 0, 2]
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
