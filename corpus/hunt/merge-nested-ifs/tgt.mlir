module {
  func.func @kernel(%arg0: memref<i8>, %arg1: i8) {
    %c8_i8 = arith.constant 8 : i8
    %c1_i8 = arith.constant 1 : i8
    %c2_i8 = arith.constant 2 : i8
    %0 = arith.cmpi ult, %arg1, %c8_i8 : i8
    %1 = arith.shli %c1_i8, %arg1 : i8
    %2 = arith.cmpi sgt, %1, %c2_i8 : i8
    %3 = arith.andi %0, %2 : i1
    scf.if %3 {
      memref.store %arg1, %arg0[] : memref<i8>
    }
    return
  }
}
