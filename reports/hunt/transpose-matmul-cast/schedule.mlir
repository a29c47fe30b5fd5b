module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
    %new:1 = transform.structured.transpose_matmul %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
