func.func @kernel(%x: memref<4xi8>, %y: memref<2xi8>) {
  %c1_i8 = arith.constant 1 : i8
  affine.for %i = 0 to 4 {
    %v = affine.load %x[%i] : memref<4xi8>
    %w = arith.addi %v, %c1_i8 : i8
    affine.store %w, %x[%i] : memref<4xi8>
  }
  affine.for %i = 0 to 2 {
    %v = affine.load %x[%i] : memref<4xi8>
    affine.store %v, %y[%i] : memref<2xi8>
  }
  return
}
