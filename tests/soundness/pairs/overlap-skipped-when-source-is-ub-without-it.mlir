// verdict: counterexample
func.func @f(%a: memref<i32>, %b: memref<i32>, %c: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i7 = arith.constant 7 : i32
  %n = arith.index_castui %c : i1 to index
  %r:2 = scf.while (%i = %c0, %s = %i0) : (index, i32) -> (index, i32) { %q = arith.cmpi ne, %i, %n : index
  scf.condition(%q) %i, %s : index, i32 } do { ^bb0(%i: index, %s: i32): memref.store %i0, %a[] : memref<i32>
  memref.store %i1, %b[] : memref<i32>
  %v = memref.load %a[] : memref<i32>
  %d = arith.divui %i7, %v : i32
  %j = arith.xori %i, %c1 : index
  scf.yield %j, %d : index, i32 }
  %t = tensor.empty(%n) : tensor<?xi32>
  %u = linalg.fill ins(%i1 : i32) outs(%t : tensor<?xi32>) -> tensor<?xi32>
  return %r#1 : i32 }
// -----
func.func @f(%a: memref<i32>, %b: memref<i32>, %c: i1) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  %n = arith.index_castui %c : i1 to index
  %r:2 = scf.while (%i = %c0, %s = %i0) : (index, i32) -> (index, i32) { %q = arith.cmpi ne, %i, %n : index
  scf.condition(%q) %i, %s : index, i32 } do { ^bb0(%i: index, %s: i32): memref.store %i0, %a[] : memref<i32>
  memref.store %i1, %b[] : memref<i32>
  %v = memref.load %a[] : memref<i32>
  %d = arith.divui %i2, %v : i32
  %j = arith.xori %i, %c1 : index
  scf.yield %j, %d : index, i32 }
  %t = tensor.empty(%n) : tensor<?xi32>
  %u = linalg.fill ins(%i1 : i32) outs(%t : tensor<?xi32>) -> tensor<?xi32>
  return %r#1 : i32 }
