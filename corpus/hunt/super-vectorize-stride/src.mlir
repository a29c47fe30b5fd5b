func.func @kernel(%m: memref<4xi8>, %o: memref<2xi8>) {
  affine.for %i = 0 to 2 {
    %v = affine.load %m[%i * 2] : memref<4xi8>
    affine.store %v, %o[%i] : memref<2xi8>
  }
  return
}
