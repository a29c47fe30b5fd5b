// The promise that the two are distinct is not reached if they are the same.
// verdict: counterexample
func.func @f(%a: memref<i32>, %b: memref<i32>) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  memref.store %zero, %a[] : memref<i32>
  memref.store %one, %b[] : memref<i32>
  %v = memref.load %a[] : memref<i32>
  %apart = arith.cmpi eq, %v, %zero : i32
  scf.if %apart {
    %p, %q = memref.distinct_objects %a, %b : memref<i32>, memref<i32>
  }
  return %v : i32
}
// -----
func.func @f(%a: memref<i32>, %b: memref<i32>) -> i32 {
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  memref.store %zero, %a[] : memref<i32>
  memref.store %one, %b[] : memref<i32>
  %v = memref.load %a[] : memref<i32>
  %apart = arith.cmpi eq, %v, %zero : i32
  return %zero : i32
}
