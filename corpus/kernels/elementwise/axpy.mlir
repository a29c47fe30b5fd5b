// Reads its output: out += alpha * a.
func.func @axpy(%alpha: i32, %a: tensor<4x6xi32>, %out: tensor<4x6xi32>) -> tensor<4x6xi32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<4x6xi32>) outs(%out : tensor<4x6xi32>) attrs = {root} {
  ^bb0(%x: i32, %old: i32):
    %scaled = arith.muli %alpha, %x : i32
    %v = arith.addi %old, %scaled : i32
    linalg.yield %v : i32
  } -> tensor<4x6xi32>
  return %r : tensor<4x6xi32>
}
