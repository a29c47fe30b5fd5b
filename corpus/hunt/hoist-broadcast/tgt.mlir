module {
  func.func @kernel(%arg0: vector<2xi8>) -> vector<2xi8> {
    %c0 = arith.constant 0 : index
    %c2 = arith.constant 2 : index
    %c1 = arith.constant 1 : index
    %c1_i8 = arith.constant 1 : i8
    %0 = vector.extract %arg0[0] : i8 from vector<2xi8>
    %1 = arith.addi %0, %c1_i8 : i8
    %2 = scf.for %arg1 = %c0 to %c2 step %c1 iter_args(%arg2 = %0) -> (i8) {
      scf.yield %1 : i8
    }
    %3 = vector.broadcast %2 : i8 to vector<2xi8>
    return %3 : vector<2xi8>
  }
}
