module {
  func.func @kernel(%arg0: memref<4xi8>) -> vector<2xi8> {
    %c0_i8 = arith.constant 0 : i8
    %c1 = arith.constant 1 : index
    %0 = vector.transfer_read %arg0[%c1], %c0_i8 {in_bounds = [true]} : memref<4xi8>, vector<2xi8>
    return %0 : vector<2xi8>
  }
}
