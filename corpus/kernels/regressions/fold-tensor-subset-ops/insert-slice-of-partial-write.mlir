// Seen in mlir-opt 19.1.7: insert_slice of a transfer_write is folded into one write although the
// write covers only part of the slice.
func.func @f(%big: tensor<6xi32>, %tile: tensor<4xi32>, %s: i32) -> tensor<6xi32> {
  %c0 = arith.constant 0 : index
  %v = vector.broadcast %s : i32 to vector<2xi32>
  %w = vector.transfer_write %v, %tile[%c0] {in_bounds = [true]} : vector<2xi32>, tensor<4xi32>
  %r = tensor.insert_slice %w into %big[1] [4] [1] : tensor<4xi32> into tensor<6xi32>
  return %r : tensor<6xi32>
}
