func.func @kernel(%arg0: memref<5x5xi8>, %arg1: memref<5x5xi8>) {
  %c3 = arith.constant -1 : index
  %c4 = arith.constant 3 : index
  %c5 = arith.constant 1 : index
  %c6 = arith.constant 2 : index
  scf.parallel (%i1, %i2) = (%c3, %c3) to (%c4, %c4) step (%c5, %c5) {
    %v9 = arith.addi %i1, %c6 : index
    %v10 = arith.addi %i2, %c6 : index
    %v11 = memref.load %arg0[%c6, %c6] : memref<5x5xi8>
    memref.store %v11, %arg1[%v9, %v10] : memref<5x5xi8>
  }
  func.return
}
