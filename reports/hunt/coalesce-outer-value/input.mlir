func.func @kernel(%arg0: i8) -> (i8) {
  %c4 = arith.constant 6 : index
  %c5 = arith.constant 0 : index
  %c6 = arith.constant 1 : index
  %c10 = arith.constant 5 : index
  %v3 = scf.for %i1 = %c5 to %c4 step %c6 iter_args(%v2 = %arg0) -> (i8) {
    %v9 = scf.for %i7 = %c5 to %c10 step %c6 iter_args(%v8 = %v2) -> (i8) {
      %v16 = arith.addi %v8, %v2 : i8
      scf.yield %v16 : i8
    }
    scf.yield %v9 : i8
  } {anchor}
  func.return %v3 : i8
}
