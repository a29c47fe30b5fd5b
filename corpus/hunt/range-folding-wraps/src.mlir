func.func @kernel(%arg0: i8, %arg1: index) -> (i8) {
  %c4 = arith.constant 0 : index
  %c5 = arith.constant 1 : index
  %c6 = arith.constant 2 : index
  %stop = arith.minsi %arg1, %c6 : index
  %v3 = scf.for %i1 = %c4 to %stop step %c5 iter_args(%v2 = %arg0) -> (i8) {
    %v7 = arith.muli %i1, %c6 : index
    %v10 = arith.index_cast %v7 : index to i8
    scf.yield %v10 : i8
  }
  func.return %v3 : i8
}
