func.func @kernel(%arg0: i32, %arg1: index) -> (i32) {
  %c4 = arith.constant 0 : index
  %c5 = arith.constant 3 : index
  %c6 = arith.constant 3 : i32
  %v3 = scf.for %i1 = %c4 to %arg1 step %c5 iter_args(%v2 = %arg0) -> (i32) {
    scf.yield %c6 : i32
  }
  func.return %v3 : i32
}
