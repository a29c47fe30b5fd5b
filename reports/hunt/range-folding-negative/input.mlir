func.func @kernel(%arg0: i8) -> (i8) {
  %c4 = arith.constant 5 : index
  %c5 = arith.constant 0 : index
  %c6 = arith.constant 1 : index
  %c7 = arith.constant -2 : index
  %v3 = scf.for %i1 = %c5 to %c4 step %c6 iter_args(%v2 = %arg0) -> (i8) {
    %v8 = arith.muli %i1, %c7 : index
    %v11 = arith.index_cast %v8 : index to i8
    scf.yield %v11 : i8
  }
  func.return %v3 : i8
}
