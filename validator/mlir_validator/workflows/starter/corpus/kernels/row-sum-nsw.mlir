// Row sums that promise no signed overflow, in any order.
func.func @row_sum_nsw(%a: tensor<2x4xi8>, %init: tensor<2xi8>) -> tensor<2xi8> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<2x4xi8>) outs(%init : tensor<2xi8>) attrs = {root} {
  ^bb0(%x: i8, %acc: i8):
    %v = arith.addi %acc, %x overflow<nsw> : i8
    linalg.yield %v : i8
  } -> tensor<2xi8>
  return %r : tensor<2xi8>
}
