module {
  func.func @kernel(%arg0: memref<2xi8>, %arg1: memref<2xi8>, %arg2: memref<2xi8>) {
    affine.for %arg3 = 0 to 2 {
      %0 = affine.load %arg0[0] : memref<2xi8>
      %1 = arith.addi %0, %0 : i8
      affine.store %1, %arg1[%arg3] : memref<2xi8>
      %2 = affine.load %arg1[%arg3] : memref<2xi8>
      affine.store %2, %arg2[%arg3] : memref<2xi8>
    }
    return
  }
  func.func @caller(%arg0: memref<2xi8>, %arg1: memref<2xi8>) {
    call @kernel(%arg0, %arg1, %arg0) : (memref<2xi8>, memref<2xi8>, memref<2xi8>) -> ()
    return
  }
}
