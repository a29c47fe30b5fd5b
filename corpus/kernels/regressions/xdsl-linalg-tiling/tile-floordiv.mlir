// Seen in xdsl-opt 0.75.0: d0 floordiv 2, tile 3.
func.func @f(%a0: tensor<3xi32>, %o0: tensor<6xi32>) -> (tensor<6xi32>) {
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0 floordiv 2)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%a0 : tensor<3xi32>) outs(%o0 : tensor<6xi32>) attrs = {test_tile_sizes = array<i32: 3>} {
  ^bb0(%x0: i32, %y0: i32):
    linalg.yield %x0 : i32
  } -> tensor<6xi32>
  func.return %r : tensor<6xi32>
}
