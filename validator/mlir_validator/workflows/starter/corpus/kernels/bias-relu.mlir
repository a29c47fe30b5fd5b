// A bias broadcast along the rows, then ReLU.
func.func @bias_relu(
    %a: tensor<4x6xf32>, %bias: tensor<6xf32>, %out: tensor<4x6xf32>
) -> tensor<4x6xf32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a, %bias : tensor<4x6xf32>, tensor<6xf32>) outs(%out : tensor<4x6xf32>) attrs = {root} {
  ^bb0(%x: f32, %b: f32, %old: f32):
    %zero = arith.constant 0.0 : f32
    %sum = arith.addf %x, %b : f32
    %v = arith.maximumf %sum, %zero : f32
    linalg.yield %v : f32
  } -> tensor<4x6xf32>
  return %r : tensor<4x6xf32>
}
