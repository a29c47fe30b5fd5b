// Seen in mlir-opt 22.1.8: Split after 3 with d0 floordiv 2.
func.func @f(%a0: tensor<3xi32>, %o0: tensor<6xi32>) -> (tensor<6xi32>) {
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0 floordiv 2)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%a0 : tensor<3xi32>) outs(%o0 : tensor<6xi32>) {
  ^bb0(%x0: i32, %y0: i32):
    linalg.yield %x0 : i32
  } -> (tensor<6xi32>)
  func.return %r : tensor<6xi32>
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %s = transform.structured.split %op after 3 {dimension = 0} : !transform.any_op
    transform.yield
  }
}
