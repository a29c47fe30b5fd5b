// That the source may alias a buffer of its own does not let the target alias an argument.
// verdict: unknown
func.func @f(%arg0: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1_i32 = arith.constant 1 : i32
  %alloc = memref.alloc() : memref<4xi32>
  %0 = bufferization.to_tensor %alloc : memref<4xi32> to tensor<4xi32>
  memref.store %c1_i32, %alloc[%c0] : memref<4xi32>
  %extracted = tensor.extract %0[%c0] : tensor<4xi32>
  %1 = memref.load %arg0[%c0] : memref<4xi32>
  memref.store %c1_i32, %arg0[%c0] : memref<4xi32>
  return %1 : i32
}
// -----
func.func @f(%arg0: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1_i32 = arith.constant 1 : i32
  %alloc = memref.alloc() : memref<4xi32>
  %0 = bufferization.to_tensor %alloc : memref<4xi32> to tensor<4xi32>
  memref.store %c1_i32, %alloc[%c0] : memref<4xi32>
  %extracted = tensor.extract %0[%c0] : tensor<4xi32>
  %1 = bufferization.to_tensor %arg0 : memref<4xi32> to tensor<4xi32>
  memref.store %c1_i32, %arg0[%c0] : memref<4xi32>
  %extracted_0 = tensor.extract %1[%c0] : tensor<4xi32>
  return %extracted_0 : i32
}
