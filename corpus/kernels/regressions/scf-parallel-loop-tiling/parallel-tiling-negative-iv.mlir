// Seen in mlir-opt 22.1.8: scf.parallel tiling guards the partial tile with an unsigned compare, so
// iterations with a negative index are skipped.
func.func @f(%m: memref<5xi32>, %v: i32) {
  %lo = arith.constant -2 : index
  %hi = arith.constant 3 : index
  %st = arith.constant 1 : index
  %shift = arith.constant 2 : index
  scf.parallel (%i) = (%lo) to (%hi) step (%st) {
    %p = arith.addi %i, %shift : index
    memref.store %v, %m[%p] : memref<5xi32>
    scf.reduce
  }
  return
}
