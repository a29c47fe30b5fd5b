module {
  func.func @kernel(%arg0: memref<2xi8>, %arg1: vector<2xi8>, %arg2: vector<1xi8>) {
    affine.vector_store %arg2, %arg0[0] : memref<2xi8>, vector<1xi8>
    return
  }
}
