func.func @kernel(%m: memref<2xi8>, %wide: vector<2xi8>, %narrow: vector<1xi8>) {
  affine.vector_store %wide, %m[0] : memref<2xi8>, vector<2xi8>
  affine.vector_store %narrow, %m[0] : memref<2xi8>, vector<1xi8>
  return
}
