func.func @kernel(%arg0: memref<4x4xi8>, %arg1: memref<4x4xi8>, %arg2: memref<4x4xi8>) {
  affine.for %i1 = 0 to 3 step 1 {
    affine.for %i2 = 0 to 3 step 1 {
      %v3 = affine.load %arg0[%i1, %i2] : memref<4x4xi8>
      affine.store %v3, %arg1[%i1, %i2] : memref<4x4xi8>
    }
  }
  affine.for %i5 = 0 to 3 step 1 {
    affine.for %i6 = 0 to 3 step 1 {
      %v7 = affine.load %arg1[%i5, %i6 + 1] : memref<4x4xi8>
      affine.store %v7, %arg2[%i5 + 1, %i6] : memref<4x4xi8>
    }
  }
  func.return
}
