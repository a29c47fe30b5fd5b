// Packs the outer dimension into blocks of 2.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {root} in %module
        : (!transform.any_op) -> !transform.any_op
    %packed = transform.structured.pack %op packed_sizes = [2, 0]
        : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
