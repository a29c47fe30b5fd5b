// A matmul into zeros, a bias, and ReLU.
func.func @dense_layer_odd(
    %a: tensor<3x3xf32>, %weights: tensor<3x5xf32>, %bias: tensor<5xf32>
) -> tensor<3x5xf32> {
  %zeros_start = arith.constant 0.0 : f32
  %zeros_empty = tensor.empty() : tensor<3x5xf32>
  %zeros = linalg.fill ins(%zeros_start : f32) outs(%zeros_empty : tensor<3x5xf32>) -> tensor<3x5xf32>
  %product = linalg.matmul
      ins(%a, %weights : tensor<3x3xf32>, tensor<3x5xf32>)
      outs(%zeros : tensor<3x5xf32>) -> tensor<3x5xf32>
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%product, %bias : tensor<3x5xf32>, tensor<5xf32>) outs(%zeros_empty : tensor<3x5xf32>) attrs = {root} {
  ^bb0(%x: f32, %b: f32, %old: f32):
    %sum = arith.addf %x, %b : f32
    %v = arith.maximumf %sum, %zeros_start : f32
    linalg.yield %v : f32
  } -> tensor<3x5xf32>
  return %r : tensor<3x5xf32>
}
