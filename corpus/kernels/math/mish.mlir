// The activation x * tanh(log(1 + exp(x))), scaled by 1 / sqrt(|y|).
#id = affine_map<(i, j) -> (i, j)>
func.func @mish(%a: tensor<3x4xf32>, %b: tensor<3x4xf32>, %out: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %r = linalg.generic {root, indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : tensor<3x4xf32>, tensor<3x4xf32>) outs(%out : tensor<3x4xf32>) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %exp = math.exp %x : f32
    %soft = math.log1p %exp : f32
    %gate = math.tanh %soft : f32
    %size = math.absf %y : f32
    %scale = math.rsqrt %size : f32
    %gated = arith.mulf %x, %gate : f32
    %result = arith.mulf %gated, %scale : f32
    linalg.yield %result : f32
  } -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}
