// Once bufferized, the target returns a dead buffer.
// verdict: unknown
func.func @f() -> tensor<4xi32> {
  %c1_i32 = arith.constant 1 : i32
  %splat = tensor.splat %c1_i32 : tensor<4xi32>
  return %splat : tensor<4xi32>
}
// -----
func.func @f() -> tensor<4xi32> {
  %c1_i32 = arith.constant 1 : i32
  %alloca = memref.alloca() : memref<4xi32>
  linalg.fill ins(%c1_i32 : i32) outs(%alloca : memref<4xi32>)
  %0 = bufferization.to_tensor %alloca : memref<4xi32> to tensor<4xi32>
  return %0 : tensor<4xi32>
}
