module {
  func.func @kernel(%arg0: memref<64xi8>, %arg1: memref<64xi8>, %arg2: i8) {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c0_i8 = arith.constant 0 : i8
    %0 = vector.broadcast %arg2 : i8 to vector<[2]xi8>
    %cst = arith.constant dense<1> : vector<[2]xi8>
    vector.transfer_write %0, %arg0[%c0] {in_bounds = [true]} : vector<[2]xi8>, memref<64xi8>
    vector.transfer_write %cst, %arg0[%c2] {in_bounds = [true]} : vector<[2]xi8>, memref<64xi8>
    vector.store %0, %arg1[%c0] : memref<64xi8>, vector<[2]xi8>
    return
  }
}
