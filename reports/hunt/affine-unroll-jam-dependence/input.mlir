func.func @kernel(%arg1: memref<4x4xi8>) {
  affine.for %i1 = 0 to 3 step 1 {
    affine.for %i2 = 0 to 3 step 1 {
      %v3 = affine.load %arg1[%i1, %i2 + 1] : memref<4x4xi8>
      affine.store %v3, %arg1[%i1 + 1, %i2] : memref<4x4xi8>
    }
  }
  func.return
}
