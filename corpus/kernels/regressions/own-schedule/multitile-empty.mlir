// Seen in mlir-opt 22.1.8: Dynamic multitile_sizes divides by (n + 2) floordiv 3, which is 0 for n
// = 0; right for the other sizes run.
#map = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @f(%arg0: tensor<?x?xi32>, %arg1: tensor<?x?xi32>, %arg2: tensor<?x?xi32>) -> tensor<?x?xi32> {
    %0 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel"]} ins(%arg0, %arg1 : tensor<?x?xi32>, tensor<?x?xi32>) outs(%arg2 : tensor<?x?xi32>) {
    ^bb0(%in: i32, %in_0: i32, %out: i32):
      %1 = arith.muli %in, %in_0 : i32
      %2 = arith.subi %1, %in : i32
      linalg.yield %2 : i32
    } -> tensor<?x?xi32>
    return %0 : tensor<?x?xi32>
  }
}

module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["linalg.generic"]} in %root : (!transform.any_op) -> !transform.any_op
    %sz:3 = transform.structured.multitile_sizes %op {dimension = 1, target_size = 3} : (!transform.any_op) -> !transform.any_op
    %s = transform.structured.split %op after %sz#2 {dimension = 1} : !transform.any_op, !transform.any_op
    %h:2 = transform.split_handle %s : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    %a:2 = transform.structured.tile_using_for %h#0 tile_sizes [0, %sz#0] : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    %b:2 = transform.structured.tile_using_for %h#1 tile_sizes [0, %sz#1] : (!transform.any_op, !transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
