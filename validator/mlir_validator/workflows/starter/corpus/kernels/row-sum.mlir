// Row sums that wrap.
func.func @row_sum(%a: tensor<4x8xi32>, %init: tensor<4xi32>) -> tensor<4xi32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<4x8xi32>) outs(%init : tensor<4xi32>) attrs = {root} {
  ^bb0(%x: i32, %acc: i32):
    %v = arith.addi %acc, %x : i32
    linalg.yield %v : i32
  } -> tensor<4xi32>
  return %r : tensor<4xi32>
}
