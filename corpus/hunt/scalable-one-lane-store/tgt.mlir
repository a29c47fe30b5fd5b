module {
  func.func @kernel(%arg0: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %c1_i8 = arith.constant 1 : i8
    memref.store %c1_i8, %arg0[%c0] : memref<64xi8>
    return
  }
}
