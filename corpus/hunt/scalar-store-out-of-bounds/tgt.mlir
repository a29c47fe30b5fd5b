module {
  func.func @kernel(%arg0: memref<2xi8>, %arg1: vector<1xi8>, %arg2: index) {
    %0 = vector.extract %arg1[0] : i8 from vector<1xi8>
    memref.store %0, %arg0[%arg2] : memref<2xi8>
    return
  }
}
