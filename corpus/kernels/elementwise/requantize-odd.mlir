// Scales 32-bit accumulators down to 8 bits, with saturation.
func.func @requantize_odd(%a: tensor<3x5xi32>, %out: tensor<3x5xi8>) -> tensor<3x5xi8> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a : tensor<3x5xi32>) outs(%out : tensor<3x5xi8>) attrs = {root} {
  ^bb0(%x: i32, %old: i8):
    %shift = arith.constant 7 : i32
    %low = arith.constant -128 : i32
    %high = arith.constant 127 : i32
    %scaled = arith.shrsi %x, %shift : i32
    %above = arith.maxsi %scaled, %low : i32
    %within = arith.minsi %above, %high : i32
    %v = arith.trunci %within : i32 to i8
    linalg.yield %v : i8
  } -> tensor<3x5xi8>
  return %r : tensor<3x5xi8>
}
