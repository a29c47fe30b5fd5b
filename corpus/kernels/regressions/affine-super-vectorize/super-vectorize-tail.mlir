// Seen in mlir-opt 22.1.8: Super-vectorization of 5 iterations by 4 also updates the three elements
// past the loop bound.
func.func @f(%m: memref<8xi32>, %v: i32) {
  affine.for %i = 0 to 5 {
    %old = affine.load %m[%i] : memref<8xi32>
    %new = arith.addi %old, %v : i32
    affine.store %new, %m[%i] : memref<8xi32>
  }
  return
}
