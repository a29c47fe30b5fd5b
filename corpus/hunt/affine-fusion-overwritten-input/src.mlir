func.func @kernel(%x: memref<2xi8>, %t: memref<2xi8>) {
  affine.for %i = 0 to 2 {
    %v = affine.load %x[0] : memref<2xi8>
    %w = arith.addi %v, %v : i8
    affine.store %w, %t[%i] : memref<2xi8>
  }
  affine.for %i = 0 to 2 {
    %v = affine.load %t[%i] : memref<2xi8>
    affine.store %v, %x[%i] : memref<2xi8>
  }
  return
}
