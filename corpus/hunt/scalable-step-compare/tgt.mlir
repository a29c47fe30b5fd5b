module {
  func.func @kernel(%arg0: memref<64xi8>) {
    %c0 = arith.constant 0 : index
    %cst = arith.constant dense<1> : vector<[2]xi8>
    vector.store %cst, %arg0[%c0] : memref<64xi8>, vector<[2]xi8>
    return
  }
}
