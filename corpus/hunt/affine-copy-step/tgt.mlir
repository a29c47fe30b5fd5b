module {
  func.func @kernel(%arg0: memref<4xi8>) {
    %c3 = arith.constant 3 : index
    %c0 = arith.constant 0 : index
    %c0_0 = arith.constant 0 : index
    %c1_i8 = arith.constant 1 : i8
    %alloc = memref.alloc() : memref<3xi8>
    affine.for %arg1 = 0 to 2 {
      affine.store %c1_i8, %alloc[%arg1 * 2] : memref<3xi8>
    }
    affine.for %arg1 = 0 to 3 {
      %0 = affine.load %alloc[%arg1] : memref<3xi8>
      affine.store %0, %arg0[%arg1] : memref<4xi8>
    }
    memref.dealloc %alloc : memref<3xi8>
    return
  }
}
