// A rotary embedding's first half: x * cos(y) - old * sin(y).
#id = affine_map<(i, j) -> (i, j)>
func.func @rotation(%a: tensor<3x4xf32>, %b: tensor<3x4xf32>, %out: tensor<3x4xf32>) -> tensor<3x4xf32> {
  %r = linalg.generic {root, indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : tensor<3x4xf32>, tensor<3x4xf32>) outs(%out : tensor<3x4xf32>) {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %cos = math.cos %y : f32
    %sin = math.sin %y : f32
    %left = arith.mulf %x, %cos : f32
    %right = arith.mulf %old, %sin : f32
    %result = arith.subf %left, %right : f32
    linalg.yield %result : f32
  } -> tensor<3x4xf32>
  return %r : tensor<3x4xf32>
}
