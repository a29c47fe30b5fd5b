// Seen in xdsl-opt 0.75.0: xDSL tiling applies the input map i mod 4 inside each slice, so later
// tiles read the wrong elements.
func.func @f(%x: tensor<6xi32>, %init: tensor<6xi32>) -> tensor<6xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i mod 4)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]}
      ins(%x : tensor<6xi32>) outs(%init : tensor<6xi32>) attrs = {test_tile_sizes = array<i32: 3>} {
  ^bb0(%a: i32, %o: i32):
    %s = arith.addi %a, %o : i32
    linalg.yield %s : i32
  } -> tensor<6xi32>
  return %r : tensor<6xi32>
}
