module {
  func.func @kernel(%arg0: memref<3xi8>, %arg1: memref<2xi8>) {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c1_i8 = arith.constant 1 : i8
    scf.for %arg2 = %c0 to %c2 step %c1 {
      memref.store %c1_i8, %arg0[%arg2] : memref<3xi8>
      %0 = arith.addi %arg2, %c1 : index
      %1 = vector.load %arg0[%0] : memref<3xi8>, vector<1xi8>
      vector.store %1, %arg1[%arg2] : memref<2xi8>, vector<1xi8>
    }
    return
  }
}
