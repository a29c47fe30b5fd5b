func.func @kernel(%arg0: memref<3x3xi8>, %arg1: memref<3x3xi8>) {
  %c3 = arith.constant 0 : index
  %c4 = arith.constant 3 : index
  %c5 = arith.constant 2 : index
  scf.parallel (%i1, %i2) = (%c3, %c3) to (%c4, %c4) step (%c5, %c5) {
    %v6 = memref.load %arg0[%i1, %i2] : memref<3x3xi8>
    memref.store %v6, %arg1[%i1, %i2] : memref<3x3xi8>
  }
  func.return
}
