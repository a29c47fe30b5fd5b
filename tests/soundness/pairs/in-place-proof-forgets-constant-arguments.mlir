// verdict: unknown
func.func @f(%a: memref<i32>, %b: memref<i32>, %c: memref<i32> {llvm.noalias}) {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  memref.copy %a, %b : memref<i32> to memref<i32>
  memref.store %i0, %a[] : memref<i32>
  memref.store %i1, %b[] : memref<i32>
  return }
// -----
func.func @f(%a: memref<i32>, %b: memref<i32>, %c: memref<i32> {llvm.noalias}) {
  %i0 = arith.constant 0 : i32
  %i1 = arith.constant 1 : i32
  memref.copy %a, %b : memref<i32> to memref<i32>
  memref.store %i0, %a[] : memref<i32>
  memref.store %i1, %b[] : memref<i32>
  %v = memref.load %a[] : memref<i32>
  %q = arith.cmpi ne, %v, %i0 : i32
  scf.if %q { %w = memref.load %c[] : memref<i32>
  memref.store %w, %c[] : memref<i32> }
  return }
