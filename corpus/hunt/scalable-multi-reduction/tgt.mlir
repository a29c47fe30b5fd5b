module {
  func.func @kernel(%arg0: memref<64xi8>) -> i8 {
    %c0 = arith.constant 0 : index
    %0 = vector.load %arg0[%c0] : memref<64xi8>, vector<[1]xi8>
    %1 = vector.extract %0[0] : i8 from vector<[1]xi8>
    return %1 : i8
  }
}
