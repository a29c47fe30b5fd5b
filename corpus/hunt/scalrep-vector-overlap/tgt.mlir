module {
  func.func @kernel(%arg0: memref<2xi8>, %arg1: i8, %arg2: vector<2xi8>) -> i8 {
    affine.store %arg1, %arg0[1] : memref<2xi8>
    affine.vector_store %arg2, %arg0[0] : memref<2xi8>, vector<2xi8>
    return %arg1 : i8
  }
}
