// Seen in mlir-opt 22.1.8: Coalescing affine loops replaces the inner loop-carried value by its
// initial value.
func.func @f(%m: memref<2x3xi32>, %seed: i32) {
  affine.for %i = 0 to 2 {
    %last = affine.for %j = 0 to 3 iter_args(%cur = %seed) -> i32 {
      affine.store %cur, %m[%i, %j] : memref<2x3xi32>
      %next = arith.addi %cur, %seed : i32
      affine.yield %next : i32
    }
  }
  return
}
