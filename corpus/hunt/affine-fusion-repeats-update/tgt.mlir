module {
  func.func @kernel(%arg0: memref<4xi8>, %arg1: memref<2xi8>) {
    %alloc = memref.alloc() : memref<1xi8>
    %c1_i8 = arith.constant 1 : i8
    affine.for %arg2 = 0 to 4 {
      %0 = affine.load %arg0[%arg2] : memref<4xi8>
      %1 = arith.addi %0, %c1_i8 : i8
      affine.store %1, %arg0[%arg2] : memref<4xi8>
    }
    affine.for %arg2 = 0 to 2 {
      %0 = affine.load %arg0[%arg2] : memref<4xi8>
      %1 = arith.addi %0, %c1_i8 : i8
      affine.store %1, %alloc[0] : memref<1xi8>
      %2 = affine.load %alloc[0] : memref<1xi8>
      affine.store %2, %arg1[%arg2] : memref<2xi8>
    }
    return
  }
}
