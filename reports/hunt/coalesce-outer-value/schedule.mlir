module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["scf.for"]} attributes{anchor} in %root : (!transform.any_op) -> !transform.any_op
    %new:1 = transform.loop.coalesce %op : (!transform.any_op) -> !transform.any_op
    transform.yield
  }
}
