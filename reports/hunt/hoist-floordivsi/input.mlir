func.func @kernel(%arg0: i8, %arg1: index, %arg2: i8) -> (i8) {
  %c4 = arith.constant 0 : index
  %c5 = arith.constant 1 : index
  %c10 = arith.constant 7 : i8
  %v3 = scf.for %i1 = %c4 to %arg1 step %c5 iter_args(%v2 = %arg0) -> (i8) {
    %v11 = arith.floordivsi %c10, %arg2 : i8
    scf.yield %v11 : i8
  }
  func.return %v3 : i8
}
