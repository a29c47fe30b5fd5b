// One head of attention: softmax(queries * keys) * values.
func.func @attention(
    %queries: tensor<4x2xf32>, %keys: tensor<2x3xf32>, %values: tensor<3x3xf32>, %out: tensor<4x3xf32>
) -> tensor<4x3xf32> {
  %blank_start = arith.constant 0.0 : f32
  %blank_empty = tensor.empty() : tensor<4x3xf32>
  %blank = linalg.fill ins(%blank_start : f32) outs(%blank_empty : tensor<4x3xf32>) -> tensor<4x3xf32>
  %scores = linalg.matmul
      ins(%queries, %keys : tensor<4x2xf32>, tensor<2x3xf32>)
      outs(%blank : tensor<4x3xf32>) -> tensor<4x3xf32>
  %lowest_start = arith.constant 0xFF800000 : f32
  %lowest_empty = tensor.empty() : tensor<4xf32>
  %lowest = linalg.fill ins(%lowest_start : f32) outs(%lowest_empty : tensor<4xf32>) -> tensor<4xf32>
  %max = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%scores : tensor<4x3xf32>) outs(%lowest : tensor<4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %v = arith.maximumf %acc, %x : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  %scratch = tensor.empty() : tensor<4x3xf32>
  %exp = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%scores, %max : tensor<4x3xf32>, tensor<4xf32>) outs(%scratch : tensor<4x3xf32>) {
  ^bb0(%x: f32, %top: f32, %old: f32):
    %shifted = arith.subf %x, %top : f32
    %v = math.exp %shifted : f32
    linalg.yield %v : f32
  } -> tensor<4x3xf32>
  %zeros_start = arith.constant 0.0 : f32
  %zeros_empty = tensor.empty() : tensor<4xf32>
  %zeros = linalg.fill ins(%zeros_start : f32) outs(%zeros_empty : tensor<4xf32>) -> tensor<4xf32>
  %sum = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%exp : tensor<4x3xf32>) outs(%zeros : tensor<4xf32>) {
  ^bb0(%x: f32, %acc: f32):
    %v = arith.addf %acc, %x : f32
    linalg.yield %v : f32
  } -> tensor<4xf32>
  %weights = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%exp, %sum : tensor<4x3xf32>, tensor<4xf32>) outs(%scratch : tensor<4x3xf32>) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %v = arith.divf %x, %y : f32
    linalg.yield %v : f32
  } -> tensor<4x3xf32>
  %r = linalg.matmul {root}
      ins(%weights, %values : tensor<4x3xf32>, tensor<3x3xf32>)
      outs(%out : tensor<4x3xf32>) -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}
