func.func @kernel(%m: memref<2xi8>, %x: i8, %v: vector<2xi8>) -> i8 {
  affine.store %x, %m[1] : memref<2xi8>
  affine.vector_store %v, %m[0] : memref<2xi8>, vector<2xi8>
  %r = affine.load %m[1] : memref<2xi8>
  return %r : i8
}
