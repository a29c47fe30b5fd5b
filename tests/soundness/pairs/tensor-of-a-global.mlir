// A call may change the global behind the tensor.
// verdict: unknown
memref.global @g : memref<4xi32> = dense<0>
func.func private @w()
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %0 = memref.get_global @g : memref<4xi32>
  %1 = memref.load %0[%c0] : memref<4xi32>
  call @w() : () -> ()
  return %1 : i32
}
// -----
memref.global @g : memref<4xi32> = dense<0>
func.func private @w()
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %0 = memref.get_global @g : memref<4xi32>
  %1 = bufferization.to_tensor %0 : memref<4xi32> to tensor<4xi32>
  call @w() : () -> ()
  %extracted = tensor.extract %1[%c0] : tensor<4xi32>
  return %extracted : i32
}
