// A matrix times a vector.
func.func @matvec(%a: tensor<4x6xf32>, %b: tensor<6xf32>, %init: tensor<4xf32>) -> tensor<4xf32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a, %b : tensor<4x6xf32>, tensor<6xf32>) outs(%init : tensor<4xf32>) attrs = {root} {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %v = arith.addf %acc, %product : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  return %r : tensor<4xf32>
}
