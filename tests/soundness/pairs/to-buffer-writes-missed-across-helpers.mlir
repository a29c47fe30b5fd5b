// verdict: unknown
func.func private @w() {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %t = arith.constant dense<2> : tensor<2xi32>
  %m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
  memref.store %i1, %m[%c0] : memref<2xi32>
  return }
func.func @f() { 
  return }
// -----
func.func private @w() {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %t = arith.constant dense<2> : tensor<2xi32>
  %m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
  memref.store %i1, %m[%c0] : memref<2xi32>
  return }
func.func @f() { func.call @w() : () -> ()
  return }
