// Normalises each row to mean 0 and variance 1, then scales it.
func.func @layer_norm(
    %a: tensor<4x3xf32>, %gain: tensor<3xf32>, %out: tensor<4x3xf32>
) -> tensor<4x3xf32> {
  %count = arith.constant 3.0 : f32
  %epsilon = arith.constant 1.0e-5 : f32
  %zeros_start = arith.constant 0.0 : f32
  %zeros_empty = tensor.empty() : tensor<4xf32>
  %zeros = linalg.fill ins(%zeros_start : f32) outs(%zeros_empty : tensor<4xf32>) -> tensor<4xf32>
  %sum = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<4x3xf32>) outs(%zeros : tensor<4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %v = arith.addf %acc, %x : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  %centred = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a, %sum : tensor<4x3xf32>, tensor<4xf32>) outs(%out : tensor<4x3xf32>) {
  ^bb0(%x: f32, %total: f32, %old: f32):
    %mean = arith.divf %total, %count : f32
    %v = arith.subf %x, %mean : f32
    linalg.yield %v : f32
  } -> tensor<4x3xf32>
  %squares = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%centred : tensor<4x3xf32>) outs(%zeros : tensor<4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %square = arith.mulf %x, %x : f32
    %v = arith.addf %acc, %square : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>,
                       affine_map<(i, j) -> (j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%centred, %squares, %gain : tensor<4x3xf32>, tensor<4xf32>, tensor<3xf32>) outs(%out : tensor<4x3xf32>) attrs = {root} {
  ^bb0(%x: f32, %total: f32, %g: f32, %old: f32):
    %variance = arith.divf %total, %count : f32
    %padded = arith.addf %variance, %epsilon : f32
    %scale = math.rsqrt %padded : f32
    %unit = arith.mulf %x, %scale : f32
    %v = arith.mulf %unit, %g : f32
    linalg.yield %v : f32
  } -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}
