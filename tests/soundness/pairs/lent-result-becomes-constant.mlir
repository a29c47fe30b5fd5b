// verdict: unknown
func.func @f() -> memref<2xi32> {
  %i1 = arith.constant 1 : i32
  %t = tensor.from_elements %i1, %i1 : tensor<2xi32>
  %m = bufferization.to_buffer %t : tensor<2xi32> to memref<2xi32>
  return %m : memref<2xi32> }
// -----
memref.global "private" constant @g : memref<2xi32> = dense<1>
func.func @f() -> memref<2xi32> {
  %m = memref.get_global @g : memref<2xi32>
  return %m : memref<2xi32> }
