// Seen in xdsl-opt 0.75.0: 7 - d0, tile 3; values agree after bufferization by luck.
func.func @f(%a0: tensor<8xi32>, %o0: tensor<8xi32>) -> (tensor<8xi32>) {
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (7 - d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%a0 : tensor<8xi32>) outs(%o0 : tensor<8xi32>) attrs = {test_tile_sizes = array<i32: 3>} {
  ^bb0(%x0: i32, %y0: i32):
    linalg.yield %x0 : i32
  } -> tensor<8xi32>
  func.return %r : tensor<8xi32>
}
