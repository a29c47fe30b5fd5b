func.func @kernel(%m: memref<i8>) {
  %c1_i8 = arith.constant 1 : i8
  affine.for %i = 0 to 2 {
    %v = memref.load %m[] : memref<i8>
    %s = arith.addi %v, %c1_i8 : i8
    memref.store %s, %m[] : memref<i8>
  }
  return
}
