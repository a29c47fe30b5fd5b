// Row sums that promise no unsigned overflow, in any order.
func.func @row_sum_nuw_dyn(%a: tensor<?x?xi8>, %init: tensor<?xi8>) -> tensor<?xi8> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<?x?xi8>) outs(%init : tensor<?xi8>) attrs = {root} {
  ^bb0(%x: i8, %acc: i8):
    %v = arith.addi %acc, %x overflow<nuw> : i8
    linalg.yield %v : i8
  } -> tensor<?xi8>
  return %r : tensor<?xi8>
}
