// A sum of two matrices too large to unroll.
func.func @add_large(
    %a: tensor<1024x4096xf32>, %b: tensor<1024x4096xf32>, %out: tensor<1024x4096xf32>
) -> tensor<1024x4096xf32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : tensor<1024x4096xf32>, tensor<1024x4096xf32>) outs(%out : tensor<1024x4096xf32>) attrs = {root} {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %v = arith.addf %x, %y : f32
    linalg.yield %v : f32
  } -> tensor<1024x4096xf32>
  return %r : tensor<1024x4096xf32>
}
