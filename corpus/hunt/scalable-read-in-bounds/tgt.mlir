module {
  func.func @kernel(%arg0: memref<2xi8>, %arg1: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %c0_i8 = arith.constant 0 : i8
    %0 = vector.transfer_read %arg0[%c0], %c0_i8 {in_bounds = [true]} : memref<2xi8>, vector<[2]xi8>
    vector.store %0, %arg1[%c0] : memref<64xi8>, vector<[2]xi8>
    return
  }
}
