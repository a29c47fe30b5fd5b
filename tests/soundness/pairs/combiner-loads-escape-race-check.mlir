// verdict: unsupported
func.func @f(%m: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  memref.store %i1, %m[] : memref<i32>
  %r = scf.parallel (%i) = (%c0) to (%c2) step (%c1) init (%i0) -> i32 { %c = arith.cmpi eq, %i, %c0 : index
  scf.if %c { memref.store %i0, %m[] : memref<i32> }
  scf.reduce(%i1 : i32) { ^bb0(%a: i32, %b: i32): 
  %s = arith.addi %a, %b : i32
  scf.reduce.return %s : i32 } }
  return %r : i32 }
// -----
func.func @f(%m: memref<i32>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  memref.store %i1, %m[] : memref<i32>
  %r = scf.parallel (%i) = (%c0) to (%c2) step (%c1) init (%i0) -> i32 { %c = arith.cmpi eq, %i, %c0 : index
  scf.if %c { memref.store %i0, %m[] : memref<i32> }
  scf.reduce(%i1 : i32) { ^bb0(%a: i32, %b: i32): %v = memref.load %m[] : memref<i32>
  %s = arith.addi %a, %b : i32
  %u = arith.addi %s, %v : i32
  scf.reduce.return %u : i32 } }
  return %r : i32 }
