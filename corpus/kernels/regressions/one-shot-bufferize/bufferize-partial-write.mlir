// Seen in mlir-opt 22.1.8: Output map d0 + 1 leaves element 0 unwritten, yet the init is not copied
// into the new buffer; a bug if unwritten elements keep their init value (also with (d0, d0)).
func.func @f(%a0: tensor<4xi32>, %o0: tensor<5xi32>) -> (tensor<5xi32>) {
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0 + 1)>], iterator_types = ["parallel"]} ins(%a0 : tensor<4xi32>) outs(%o0 : tensor<5xi32>) {
  ^bb0(%x0: i32, %y0: i32):
    linalg.yield %x0 : i32
  } -> tensor<5xi32>
  func.return %r : tensor<5xi32>
}
