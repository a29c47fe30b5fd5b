// A sum of two matrices whose sizes no tile divides.
func.func @add_odd(
    %a: tensor<5x7xf32>, %b: tensor<5x7xf32>, %out: tensor<5x7xf32>
) -> tensor<5x7xf32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : tensor<5x7xf32>, tensor<5x7xf32>) outs(%out : tensor<5x7xf32>) attrs = {root} {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %v = arith.addf %x, %y : f32
    linalg.yield %v : f32
  } -> tensor<5x7xf32>
  return %r : tensor<5x7xf32>
}
