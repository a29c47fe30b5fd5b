// The callee writes to the buffer of a tensor that its caller reads afterwards.
// verdict: unknown
func.func private @filled(%t: tensor<i32>, %x: i32) -> tensor<i32> {
  %fresh = bufferization.alloc_tensor() : tensor<i32>
  %m = bufferization.to_buffer %fresh : tensor<i32> to memref<i32>
  memref.store %x, %m[] : memref<i32>
  %r = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  return %r : tensor<i32>
}
func.func @f(%t: tensor<i32>, %x: i32) -> (tensor<i32>, tensor<i32>) {
  %r = call @filled(%t, %x) : (tensor<i32>, i32) -> tensor<i32>
  return %r, %t : tensor<i32>, tensor<i32>
}
// -----
func.func private @filled(%t: tensor<i32>, %x: i32) -> tensor<i32> {
  %m = bufferization.to_buffer %t : tensor<i32> to memref<i32>
  memref.store %x, %m[] : memref<i32>
  %r = bufferization.to_tensor %m : memref<i32> to tensor<i32>
  return %r : tensor<i32>
}
func.func @f(%t: tensor<i32>, %x: i32) -> (tensor<i32>, tensor<i32>) {
  %r = call @filled(%t, %x) : (tensor<i32>, i32) -> tensor<i32>
  return %r, %t : tensor<i32>, tensor<i32>
}
