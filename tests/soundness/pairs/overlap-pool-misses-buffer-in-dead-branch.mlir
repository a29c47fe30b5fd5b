// verdict: counterexample
func.func @f(%a: memref<i32>, %b: memref<i32>, %c: memref<i32>) -> i32 {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  memref.store %i0, %a[] : memref<i32>
  memref.store %i1, %b[] : memref<i32>
  %v = memref.load %a[] : memref<i32>
  %q = arith.cmpi ne, %v, %i0 : i32
  %r = scf.if %q -> i32 { %p = memref.load %c[] : memref<i32>
  scf.yield %p : i32 } else { scf.yield %i0 : i32 }
  return %r : i32 }
// -----
func.func @f(%a: memref<i32>, %b: memref<i32>, %c: memref<i32>) -> i32 {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %p = memref.load %c[] : memref<i32>
  memref.store %i0, %a[] : memref<i32>
  memref.store %i1, %b[] : memref<i32>
  %v = memref.load %a[] : memref<i32>
  %q = arith.cmpi ne, %v, %i0 : i32
  %r = scf.if %q -> i32 { 
  scf.yield %p : i32 } else { scf.yield %i0 : i32 }
  return %r : i32 }
