func.func @kernel(%arg0: memref<6xi8>, %arg1: memref<6xi8>) {
  affine.for %i1 = 0 to 5 step 1 {
    %v2 = affine.load %arg0[%i1] : memref<6xi8>
    affine.store %v2, %arg1[%i1] : memref<6xi8>
  }
  func.return
}
