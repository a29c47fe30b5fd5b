// Seen in mlir-opt 22.1.8: Affine-loop-unroll-jam reorders a (1, -1) memory dependence.
func.func @f(%m: memref<4x4xi32>) {
  affine.for %i = 0 to 2 {
    affine.for %j = 1 to 4 {
      %a = affine.load %m[%i, %j] : memref<4x4xi32>
      %b = affine.load %m[%i + 1, %j - 1] : memref<4x4xi32>
      %s = arith.addi %a, %b : i32
      affine.store %s, %m[%i + 1, %j - 1] : memref<4x4xi32>
    }
  }
  return
}
