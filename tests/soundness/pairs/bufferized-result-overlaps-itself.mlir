// verdict: unknown
func.func private @t() -> tensor<4xi32>
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %r = func.call @t() : () -> tensor<4xi32>
  %u = tensor.insert %k1 into %r[%c0] : tensor<4xi32>
  %v = tensor.extract %u[%c1] : tensor<4xi32>
  return %v : i32
}
// -----
func.func private @t() -> memref<4xi32, strided<[0]>>
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %r = func.call @t() : () -> memref<4xi32, strided<[0]>>
  memref.store %k1, %r[%c0] : memref<4xi32, strided<[0]>>
  %v = memref.load %r[%c1] : memref<4xi32, strided<[0]>>
  return %v : i32
}
