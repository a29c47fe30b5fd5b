// Rounds in several ways.
#id = affine_map<(i, j) -> (i, j)>
func.func @roundings(%a: tensor<3x4xf32>, %b: tensor<3x4xf32>, %out: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %r = linalg.generic {root, indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : tensor<3x4xf32>, tensor<3x4xf32>) outs(%out : tensor<3x4xf32>) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %down = math.floor %x : f32
    %even = math.roundeven %y : f32
    %whole = math.trunc %old : f32
    %sum = arith.addf %down, %even : f32
    %result = arith.subf %sum, %whole : f32
    linalg.yield %result : f32
  } -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}
