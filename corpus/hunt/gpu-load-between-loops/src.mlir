func.func @kernel(%m: memref<2x2xi8>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c1 = arith.constant 1 : index
  scf.parallel (%i) = (%c0) to (%c2) step (%c1) {
    %v = memref.load %m[%i, %c0] : memref<2x2xi8>
    scf.parallel (%j) = (%c0) to (%c2) step (%c1) {
      memref.store %v, %m[%i, %j] : memref<2x2xi8>
    }
  }
  return
}
