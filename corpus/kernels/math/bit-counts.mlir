// Counts bits in three ways.
#id = affine_map<(i, j) -> (i, j)>
func.func @bit_counts(%a: tensor<3x4xi16>, %b: tensor<3x4xi16>, %out: tensor<3x4xi16>) -> tensor<3x4xi16> {
  %r = linalg.generic {root, indexing_maps = [#id, #id, #id], iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : tensor<3x4xi16>, tensor<3x4xi16>) outs(%out : tensor<3x4xi16>) {
  ^bb0(%x: i16, %y: i16, %old: i16):
    %size = math.absi %x : i16
    %leading = math.ctlz %size : i16
    %trailing = math.cttz %y : i16
    %ones = math.ctpop %old : i16
    %sum = arith.addi %leading, %trailing : i16
    %result = arith.subi %sum, %ones : i16
    linalg.yield %result : i16
  } -> tensor<3x4xi16>
  return %r : tensor<3x4xi16>
}
