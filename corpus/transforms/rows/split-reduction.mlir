// Splits the reduction into a parallel dimension of 2 and a shorter reduction.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {root} in %module
        : (!transform.any_op) -> !transform.any_op
    %init, %fill, %split, %merge = transform.structured.split_reduction %op
        {split_factor = 2, insert_split_dimension = 0}
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
