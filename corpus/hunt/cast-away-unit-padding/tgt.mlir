module {
  func.func @kernel(%arg0: memref<2x2xi8>, %arg1: index) -> vector<1x2xi8> {
    %c0 = arith.constant 0 : index
    %c0_i8 = arith.constant 0 : i8
    %0 = vector.transfer_read %arg0[%arg1, %c0], %c0_i8 {in_bounds = [true]} : memref<2x2xi8>, vector<2xi8>
    %1 = vector.broadcast %0 : vector<2xi8> to vector<1x2xi8>
    return %1 : vector<1x2xi8>
  }
}
