// Row sums at any size.
func.func @row_sum_dyn(%a: tensor<?x?xi32>, %init: tensor<?xi32>) -> tensor<?xi32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<?x?xi32>) outs(%init : tensor<?xi32>) attrs = {root} {
  ^bb0(%x: i32, %acc: i32):
    %v = arith.addi %acc, %x : i32
    linalg.yield %v : i32
  } -> tensor<?xi32>
  return %r : tensor<?xi32>
}
