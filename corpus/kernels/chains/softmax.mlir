// Softmax along the rows, as its four steps.
func.func @softmax(%a: tensor<4x3xf32>) -> tensor<4x3xf32> {
  %lowest_start = arith.constant 0xFF800000 : f32
  %lowest_empty = tensor.empty() : tensor<4xf32>
  %lowest = linalg.fill ins(%lowest_start : f32) outs(%lowest_empty : tensor<4xf32>) -> tensor<4xf32>
  %max = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<4x3xf32>) outs(%lowest : tensor<4xf32>) {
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
      ins(%a, %max : tensor<4x3xf32>, tensor<4xf32>) outs(%scratch : tensor<4x3xf32>) {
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
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%exp, %sum : tensor<4x3xf32>, tensor<4xf32>) outs(%scratch : tensor<4x3xf32>) attrs = {root} {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %v = arith.divf %x, %y : f32
    linalg.yield %v : f32
  } -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}
