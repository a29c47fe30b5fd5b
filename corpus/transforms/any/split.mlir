// Splits the second loop in two, after its first iteration.
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%module: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match attributes {root} in %module
        : (!transform.any_op) -> !transform.any_op
    %parts = transform.structured.split %op after 1 {dimension = 1} : !transform.any_op
    transform.yield
  }
}
