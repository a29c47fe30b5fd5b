// Seen in mlir-opt 22.1.8: A masked transfer_read written back in full is folded to the original
// tensor, dropping the padded lanes.
func.func @f(%x: tensor<4xi32>, %dst: tensor<4xi32>, %n: index, %pad: i32) -> tensor<4xi32> {
  %c0 = arith.constant 0 : index
  %m = vector.create_mask %n : vector<4xi1>
  %v = vector.transfer_read %x[%c0], %pad, %m {in_bounds = [true]} : tensor<4xi32>, vector<4xi32>
  %r = vector.transfer_write %v, %dst[%c0] {in_bounds = [true]} : vector<4xi32>, tensor<4xi32>
  return %r : tensor<4xi32>
}
