// A sum of two matrices that promises no signed overflow.
func.func @add(%a: tensor<4x6xi32>, %b: tensor<4x6xi32>, %out: tensor<4x6xi32>) -> tensor<4x6xi32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : tensor<4x6xi32>, tensor<4x6xi32>) outs(%out : tensor<4x6xi32>) attrs = {root} {
  ^bb0(%x: i32, %y: i32, %old: i32):
    %v = arith.addi %x, %y overflow<nsw> : i32
    linalg.yield %v : i32
  } -> tensor<4x6xi32>
  return %r : tensor<4x6xi32>
}
