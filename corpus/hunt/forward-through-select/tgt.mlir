module {
  func.func @kernel(%arg0: memref<2xi8>, %arg1: memref<2xi8>, %arg2: i1, %arg3: vector<2xi8>) -> vector<2xi8> {
    %c0 = arith.constant 0 : index
    %c1_i8 = arith.constant 1 : i8
    %c0_i8 = arith.constant 0 : i8
    %0 = arith.select %arg2, %arg0, %arg1 : memref<2xi8>
    vector.transfer_write %arg3, %arg0[%c0] {in_bounds = [true]} : vector<2xi8>, memref<2xi8>
    memref.store %c1_i8, %0[%c0] : memref<2xi8>
    return %arg3 : vector<2xi8>
  }
}
