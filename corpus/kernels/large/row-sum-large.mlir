// Row sums too large to unroll.
func.func @row_sum_large(%a: tensor<512x4096xf32>, %init: tensor<512xf32>) -> tensor<512xf32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<512x4096xf32>) outs(%init : tensor<512xf32>) attrs = {root} {
  ^bb0(%x: f32, %acc: f32):
    %v = arith.addf %acc, %x : f32
    linalg.yield %v : f32
  } -> tensor<512xf32>
  return %r : tensor<512xf32>
}
