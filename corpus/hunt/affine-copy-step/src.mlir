func.func @kernel(%m: memref<4xi8>) {
  %c1_i8 = arith.constant 1 : i8
  affine.for %i = 0 to 2 {
    affine.store %c1_i8, %m[%i * 2] : memref<4xi8>
  }
  return
}
