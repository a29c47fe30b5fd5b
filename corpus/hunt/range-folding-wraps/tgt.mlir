module {
  func.func @kernel(%arg0: i8, %arg1: index) -> i8 {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %0 = arith.minsi %arg1, %c2 : index
    %1 = arith.muli %c0, %c2 : index
    %2 = arith.muli %0, %c2 : index
    %3 = arith.muli %c1, %c2 : index
    %4 = scf.for %arg2 = %1 to %2 step %3 iter_args(%arg3 = %arg0) -> (i8) {
      %5 = arith.index_cast %arg2 : index to i8
      scf.yield %5 : i8
    }
    return %4 : i8
  }
}
