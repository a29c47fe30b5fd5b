// The lowering reads neighbouring addresses.
// verdict: unknown
func.func @f(%arg0: memref<4xi32, strided<[2]>>) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %c0_i32 = arith.constant 0 : i32
  %0 = vector.transfer_read %arg0[%c0], %c0_i32 {in_bounds = [true]} : memref<4xi32, strided<[2]>>, vector<2xi32>
  return %0 : vector<2xi32>
}
// -----
func.func @f(%arg0: memref<4xi32, strided<[2]>>) -> vector<2xi32> {
  %c0 = arith.constant 0 : index
  %cst = arith.constant dense<true> : vector<2xi1>
  %cst_0 = arith.constant dense<0> : vector<2xi32>
  %0 = vector.maskedload %arg0[%c0], %cst, %cst_0 : memref<4xi32, strided<[2]>>, vector<2xi1>, vector<2xi32> into vector<2xi32>
  return %0 : vector<2xi32>
}
