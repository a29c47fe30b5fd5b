// A later call may change a buffer that an earlier one was handed.
// verdict: unknown
func.func private @e(memref<4xi32>)
func.func private @w()
func.func @f(%arg0: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  call @e(%arg0) : (memref<4xi32>) -> ()
  %0 = memref.load %arg0[%c0] : memref<4xi32>
  call @w() : () -> ()
  return %0 : i32
}
// -----
func.func private @e(memref<4xi32>)
func.func private @w()
func.func @f(%arg0: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  call @e(%arg0) : (memref<4xi32>) -> ()
  %0 = bufferization.to_tensor %arg0 : memref<4xi32> to tensor<4xi32>
  call @w() : () -> ()
  %extracted = tensor.extract %0[%c0] : tensor<4xi32>
  return %extracted : i32
}
