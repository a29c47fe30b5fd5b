// verdict: counterexample
memref.global "private" @g : memref<i32>
func.func @f(%a: memref<i32>) -> i32 {
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %g = memref.get_global @g : memref<i32>
  memref.store %i1, %g[] : memref<i32>
  memref.store %i2, %a[] : memref<i32>
  %v = memref.load %g[] : memref<i32>
  return %v : i32 }
// -----
memref.global "private" @g : memref<i32>
func.func @f(%a: memref<i32>) -> i32 {
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %g = memref.get_global @g : memref<i32>
  memref.store %i1, %g[] : memref<i32>
  memref.store %i2, %a[] : memref<i32>
  %v = memref.load %g[] : memref<i32>
  return %i1 : i32 }
