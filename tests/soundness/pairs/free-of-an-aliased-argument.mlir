// Freeing one argument need not free another.
// verdict: counterexample
func.func @f(%arg0: memref<4xi32>, %arg1: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  memref.dealloc %arg0 : memref<4xi32>
  %0 = memref.load %arg1[%c0] : memref<4xi32>
  return %0 : i32
}
// -----
func.func @f(%arg0: memref<4xi32>, %arg1: memref<4xi32>) -> i32 {
  %c1_i32 = arith.constant 1 : i32
  return %c1_i32 : i32
}
