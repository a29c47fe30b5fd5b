func.func @kernel(%x: memref<?xi8>, %out: memref<2xi8>, %v: i8) {
  %t = memref.alloc() : memref<2xi8>
  %view = memref.cast %t : memref<2xi8> to memref<?xi8>
  affine.for %i = 0 to 2 {
    affine.store %v, %t[%i] : memref<2xi8>
  }
  memref.copy %x, %view : memref<?xi8> to memref<?xi8>
  affine.for %i = 0 to 2 {
    %w = affine.load %t[%i] : memref<2xi8>
    affine.store %w, %out[%i] : memref<2xi8>
  }
  return
}
