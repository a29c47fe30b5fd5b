// A read that is in bounds only where vscale is 1.
func.func @f(%m: memref<2xi32>, %pad: i32) -> vector<[2]xi32> {
  %c0 = arith.constant 0 : index
  %v = vector.transfer_read %m[%c0], %pad : memref<2xi32>, vector<[2]xi32>
  return %v : vector<[2]xi32>
}
