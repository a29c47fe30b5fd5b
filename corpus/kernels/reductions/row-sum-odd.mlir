// Row sums of floats, at sizes that no tile divides.
func.func @row_sum_odd(%a: tensor<3x7xf32>, %init: tensor<3xf32>) -> tensor<3xf32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x7xf32>) outs(%init : tensor<3xf32>) attrs = {root} {
  ^bb0(%x: f32, %acc: f32):
    %v = arith.addf %acc, %x : f32
    linalg.yield %v : f32
  } -> tensor<3xf32>
  return %r : tensor<3xf32>
}
