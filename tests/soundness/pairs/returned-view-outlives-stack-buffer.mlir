// verdict: counterexample
func.func private @id(memref<4xi32>) -> memref<4xi32>
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %v = memref.alloca_scope -> i32 {
  %a = memref.alloca() : memref<4xi32>
  %b = func.call @id(%a) : (memref<4xi32>) -> memref<4xi32>
  %w = memref.load %b[%c0] : memref<4xi32>
  memref.alloca_scope.return %w : i32
  }
  return %v : i32
}
// -----
func.func private @id(memref<4xi32>) -> memref<4xi32>
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %b = memref.alloca_scope -> memref<4xi32> {
  %a = memref.alloca() : memref<4xi32>
  %d = func.call @id(%a) : (memref<4xi32>) -> memref<4xi32>
  memref.alloca_scope.return %d : memref<4xi32>
  }
  %v = memref.load %b[%c0] : memref<4xi32>
  return %v : i32
}
