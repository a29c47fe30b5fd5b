// A flagged row sum among other functions. The schedule's partial reduction keeps the flag.
#rows = affine_map<(i, j) -> (i, j)>
#sums = affine_map<(i, j) -> (i)>
#each = affine_map<(i) -> (i)>

module {
  func.func @project(%a: tensor<128x256xf32>, %b: tensor<256x64xf32>, %c: tensor<128x64xf32>) -> tensor<128x64xf32> {
    %r = linalg.matmul ins(%a, %b : tensor<128x256xf32>, tensor<256x64xf32>) outs(%c : tensor<128x64xf32>) -> tensor<128x64xf32>
    return %r : tensor<128x64xf32>
  }

  func.func @row_sums(%x: tensor<128x256xi32>, %mask: tensor<128x256xi32>, %init: tensor<128xi32>, %bias: tensor<128xi32>) -> tensor<128xi32> {
    %empty = tensor.empty() : tensor<128x256xi32>
    %masked = linalg.generic {indexing_maps = [#rows, #rows, #rows], iterator_types = ["parallel", "parallel"]}
        ins(%x, %mask : tensor<128x256xi32>, tensor<128x256xi32>) outs(%empty : tensor<128x256xi32>) {
    ^bb0(%value: i32, %bits: i32, %unused: i32):
      %kept = arith.xori %value, %bits : i32
      linalg.yield %kept : i32
    } -> tensor<128x256xi32>
    %sums = linalg.generic {indexing_maps = [#rows, #sums], iterator_types = ["parallel", "reduction"]}
        ins(%masked : tensor<128x256xi32>) outs(%init : tensor<128xi32>) attrs = {row_sum} {
    ^bb0(%term: i32, %acc: i32):
      %next = arith.addi %acc, %term overflow<nsw> : i32
      linalg.yield %next : i32
    } -> tensor<128xi32>
    %out = tensor.empty() : tensor<128xi32>
    %biased = linalg.add ins(%sums, %bias : tensor<128xi32>, tensor<128xi32>) outs(%out : tensor<128xi32>) -> tensor<128xi32>
    return %biased : tensor<128xi32>
  }

  func.func @clamp(%x: i32, %limit: i32) -> i32 {
    %zero = arith.constant 0 : i32
    %low = arith.maxsi %x, %zero : i32
    %r = arith.minsi %low, %limit : i32
    return %r : i32
  }

  module attributes {transform.with_named_sequence} {
    transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
      %matmul = transform.structured.match ops{["linalg.matmul"]} in %root : (!transform.any_op) -> !transform.any_op
      %tiled, %loops:2 = transform.structured.tile_using_for %matmul tile_sizes [32, 32] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op)
      %sum = transform.structured.match attributes {row_sum} in %root : (!transform.any_op) -> !transform.any_op
      %fill, %partial, %merge, %loop = transform.structured.tile_reduction_using_for %sum by tile_sizes = [0, 32] : (!transform.any_op) -> (!transform.any_op, !transform.any_op, !transform.any_op, !transform.any_op)
      %functions = transform.structured.match ops{["func.func"]} in %root : (!transform.any_op) -> !transform.any_op
      transform.apply_cse to %functions : !transform.any_op
      transform.yield
    }
  }
}
