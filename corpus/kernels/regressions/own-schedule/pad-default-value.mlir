// Seen in mlir-opt 22.1.8: No padding_values given: a muli reduction is padded with 0.
func.func @f(%a0: tensor<1x3xi32>, %o0: tensor<1xi32>) -> (tensor<1xi32>) {
  %r = linalg.generic {indexing_maps = [affine_map<(d0, d1) -> (d0, d1)>, affine_map<(d0, d1) -> (d0)>], iterator_types = ["parallel", "reduction"]} ins(%a0 : tensor<1x3xi32>) outs(%o0 : tensor<1xi32>) {
  ^bb0(%x0: i32, %y0: i32):
    %s = arith.muli %x0, %y0 : i32
    linalg.yield %s : i32
  } -> (tensor<1xi32>)
  func.return %r : tensor<1xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %p:3 = transform.structured.pad %op pad_to_multiple_of [4] {padding_dimensions = [1]} : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
    transform.yield
  }
}
