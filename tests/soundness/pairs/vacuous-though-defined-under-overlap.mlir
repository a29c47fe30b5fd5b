// verdict: counterexample
func.func @f(%a: memref<i32>, %b: memref<i32>) -> i32 {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i7 = arith.constant 7 : i32
  memref.store %i0, %a[] : memref<i32>
  memref.store %i1, %b[] : memref<i32>
  %v = memref.load %a[] : memref<i32>
  %r = arith.divui %i7, %v : i32
  return %r : i32 }
// -----
func.func @f(%a: memref<i32>, %b: memref<i32>) -> i32 {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %i7 = arith.constant 7 : i32
  memref.store %i0, %a[] : memref<i32>
  memref.store %i1, %b[] : memref<i32>
  %v = memref.load %a[] : memref<i32>
  %r = arith.divui %i7, %v : i32
  return %i2 : i32 }
