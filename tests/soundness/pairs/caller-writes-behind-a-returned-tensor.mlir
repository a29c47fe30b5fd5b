// The caller writes to the buffer of a tensor that its callee made.
// verdict: unknown
func.func @f(%m: memref<i32>, %x: i32) -> i32 {
  %r = memref.load %m[] : memref<i32>
  memref.store %x, %m[] : memref<i32>
  return %r : i32
}
// -----
func.func private @tensor_of(%m: memref<i32>) -> tensor<i32> {
  %t = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  return %t : tensor<i32>
}
func.func @f(%m: memref<i32>, %x: i32) -> i32 {
  %t = call @tensor_of(%m) : (memref<i32>) -> tensor<i32>
  memref.store %x, %m[] : memref<i32>
  %r = tensor.extract %t[] : tensor<i32>
  return %r : i32
}
