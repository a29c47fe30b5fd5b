// Column minima: the input is read transposed.
func.func @column_min_odd(%a: tensor<5x3xi16>, %init: tensor<3xi16>) -> tensor<3xi16> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (j, i)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<5x3xi16>) outs(%init : tensor<3xi16>) attrs = {root} {
  ^bb0(%x: i16, %acc: i16):
    %v = arith.minsi %acc, %x : i16
    linalg.yield %v : i16
  } -> tensor<3xi16>
  return %r : tensor<3xi16>
}
