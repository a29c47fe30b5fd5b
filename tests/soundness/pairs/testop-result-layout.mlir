// verdict: unknown
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %t = "test.op"() : () -> memref<2xi32, strided<[1], offset: ?>>
  %d = memref.load %t[%c0] : memref<2xi32, strided<[1], offset: ?>>
  return %d : i32 }
// -----
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %t = "test.op"() : () -> memref<2xi32>
  %d = memref.load %t[%c0] : memref<2xi32>
  return %d : i32 }
