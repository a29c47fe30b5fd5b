module {
  func.func @kernel(%arg0: i8) -> i8 {
    %c124_i8 = arith.constant 124 : i8
    %c-127_i8 = arith.constant -127 : i8
    %c1_i8 = arith.constant 1 : i8
    %c3_i8 = arith.constant 3 : i8
    %0 = scf.for unsigned %arg1 = %c124_i8 to %c-127_i8 step %c3_i8 iter_args(%arg2 = %arg0) -> (i8)  : i8 {
      %1 = arith.addi %arg2, %c1_i8 : i8
      %2 = arith.addi %1, %c1_i8 : i8
      %3 = arith.addi %2, %c1_i8 : i8
      scf.yield %3 : i8
    }
    return %0 : i8
  }
}
