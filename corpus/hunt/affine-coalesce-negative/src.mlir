func.func @kernel(%m: memref<i8>, %n: index) {
  %c1_i8 = arith.constant 1 : i8
  affine.for %i = 0 to %n {
    affine.for %j = 0 to %n {
      affine.store %c1_i8, %m[] : memref<i8>
    }
  }
  return
}
