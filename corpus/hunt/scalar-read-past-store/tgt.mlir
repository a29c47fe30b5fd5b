module {
  func.func @kernel(%arg0: memref<2xi8>) -> i8 {
    %c1_i8 = arith.constant 1 : i8
    %c1 = arith.constant 1 : index
    memref.store %c1_i8, %arg0[%c1] : memref<2xi8>
    %0 = memref.load %arg0[%c1] : memref<2xi8>
    return %0 : i8
  }
}
