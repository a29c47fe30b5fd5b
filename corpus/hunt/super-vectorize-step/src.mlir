func.func @kernel(%m: memref<4xi8>, %v: i8) {
  affine.for %i = 0 to 4 step 2 {
    affine.store %v, %m[%i] : memref<4xi8>
  }
  return
}
