func.func @kernel(%m: memref<i8>, %n: index) {
  %cm2 = arith.constant -2 : index
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c1_i8 = arith.constant 1 : i8
  %k = arith.maxsi %n, %cm2 : index
  scf.for %i = %c0 to %k step %c1 {
    scf.for %j = %c0 to %k step %c1 {
      memref.store %c1_i8, %m[] : memref<i8>
    }
  } {outer}
  return
}
