// The length of a pair, with the sign of its first part.
#id = affine_map<(i, j) -> (i, j)>
func.func @signed_length(%a: tensor<3x4xf32>, %b: tensor<3x4xf32>, %out: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %r = linalg.generic {root, indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : tensor<3x4xf32>, tensor<3x4xf32>) outs(%out : tensor<3x4xf32>) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %square = arith.mulf %y, %y : f32
    %sum = math.fma %x, %x, %square : f32
    %length = math.sqrt %sum : f32
    %result = math.copysign %length, %old : f32
    linalg.yield %result : f32
  } -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}
