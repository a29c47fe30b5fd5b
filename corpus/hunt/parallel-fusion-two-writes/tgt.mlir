module {
  func.func @kernel(%arg0: memref<3xi8>) {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c1_i8 = arith.constant 1 : i8
    %c2_i8 = arith.constant 2 : i8
    scf.for %arg1 = %c0 to %c2 step %c1 {
      memref.store %c1_i8, %arg0[%arg1] : memref<3xi8>
      %0 = arith.addi %arg1, %c1 : index
      memref.store %c2_i8, %arg0[%0] : memref<3xi8>
    }
    return
  }
}
