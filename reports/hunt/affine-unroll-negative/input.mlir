func.func @kernel(%arg0: i8, %arg1: index) -> (i8) {
  %c4 = arith.constant 3 : i8
  %v3 = affine.for %i1 = 0 to %arg1 step 1 iter_args(%v2 = %arg0) -> (i8) {
    %v5 = arith.muli %v2, %c4 : i8
    affine.yield %v5 : i8
  }
  func.return %v3 : i8
}
