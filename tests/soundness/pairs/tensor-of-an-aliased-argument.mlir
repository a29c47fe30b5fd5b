// A store to another argument may change the tensor.
// verdict: unknown
func.func @f(%arg0: memref<4xi32>, %arg1: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1_i32 = arith.constant 1 : i32
  %0 = memref.load %arg0[%c0] : memref<4xi32>
  memref.store %c1_i32, %arg1[%c0] : memref<4xi32>
  return %0 : i32
}
// -----
func.func @f(%arg0: memref<4xi32>, %arg1: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1_i32 = arith.constant 1 : i32
  %0 = bufferization.to_tensor %arg0 : memref<4xi32> to tensor<4xi32>
  memref.store %c1_i32, %arg1[%c0] : memref<4xi32>
  %extracted = tensor.extract %0[%c0] : tensor<4xi32>
  return %extracted : i32
}
