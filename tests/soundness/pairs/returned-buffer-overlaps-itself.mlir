// verdict: unknown
func.func private @g() -> memref<4xi32, strided<[?]>>
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %r = func.call @g() : () -> memref<4xi32, strided<[?]>>
  memref.store %k1, %r[%c0] : memref<4xi32, strided<[?]>>
  %x = memref.load %r[%c1] : memref<4xi32, strided<[?]>>
  return %x : i32
}
// -----
func.func private @g() -> memref<4xi32, strided<[?]>>
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %k1 = arith.constant 1 : i32
  %r = func.call @g() : () -> memref<4xi32, strided<[?]>>
  %x = memref.load %r[%c1] : memref<4xi32, strided<[?]>>
  memref.store %k1, %r[%c0] : memref<4xi32, strided<[?]>>
  return %x : i32
}
