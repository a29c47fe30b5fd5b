func.func @kernel(%arg0: i8, %arg1: i8) -> (i8) {
  %c8 = arith.constant 7 : i8
  %v3 = affine.for %i1 = 0 to -4 step 1 iter_args(%v2 = %arg0) -> (i8) {
    %v9 = arith.remsi %c8, %arg1 : i8
    affine.yield %v9 : i8
  }
  func.return %v3 : i8
}
