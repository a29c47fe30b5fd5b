module {
  func.func @kernel(%arg0: vector<1xi8>, %arg1: i8, %arg2: index) -> i8 {
    %0 = vector.create_mask %arg2 : vector<1xi1>
    %1 = vector.extract %0[0] : i1 from vector<1xi1>
    %2 = vector.extract %arg0[0] : i8 from vector<1xi8>
    %3 = arith.addi %arg1, %2 : i8
    %4 = arith.select %1, %3, %2 : i8
    return %4 : i8
  }
}
