module {
  func.func @kernel(%arg0: memref<i8>, %arg1: index) {
    %c1_i8 = arith.constant 1 : i8
    affine.store %c1_i8, %arg0[] : memref<i8>
    affine.for %arg2 = 0 to %arg1 {
    }
    return
  }
}
