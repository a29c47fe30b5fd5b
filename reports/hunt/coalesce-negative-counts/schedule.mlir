module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %outer = transform.structured.match ops{["scf.for"]} attributes{outer} in %root : (!transform.any_op) -> !transform.any_op
    %loop = transform.cast %outer : !transform.any_op to !transform.op<"scf.for">
    %new = transform.loop.coalesce %loop : (!transform.op<"scf.for">) -> !transform.any_op
    transform.yield
  }
}
