// verdict: counterexample
func.func private @id(memref<4xi32>) -> memref<4xi32>
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %a = memref.alloca() : memref<4xi32>
  %b = func.call @id(%a) : (memref<4xi32>) -> memref<4xi32>
  %v = memref.load %b[%c0] : memref<4xi32>
  return %v : i32
}
// -----
func.func private @id(memref<4xi32>) -> memref<4xi32>
func.func private @h() -> memref<4xi32> {
  %a = memref.alloca() : memref<4xi32>
  %b = func.call @id(%a) : (memref<4xi32>) -> memref<4xi32>
  return %b : memref<4xi32>
}
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %b = func.call @h() : () -> memref<4xi32>
  %v = memref.load %b[%c0] : memref<4xi32>
  return %v : i32
}
