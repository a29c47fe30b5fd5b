// verdict: unknown
func.func private @get() -> memref<1xi32>
func.func @f(%b: memref<1xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %a = func.call @get() : () -> memref<1xi32>
  %v = memref.load %a[%c0] : memref<1xi32>
  memref.store %i1, %b[%c0] : memref<1xi32>
  return %v : i32 }
// -----
func.func private @get() -> memref<1xi32>
func.func @f(%b: memref<1xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  %a = func.call @get() : () -> memref<1xi32>
  %t = bufferization.to_tensor %a : memref<1xi32> to tensor<1xi32>
  memref.store %i1, %b[%c0] : memref<1xi32>
  %v = tensor.extract %t[%c0] : tensor<1xi32>
  return %v : i32 }
