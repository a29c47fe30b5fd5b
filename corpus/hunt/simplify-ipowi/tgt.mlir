module {
  func.func @kernel(%arg0: i8) -> i8 {
    %c1_i8 = arith.constant 1 : i8
    %0 = arith.muli %arg0, %arg0 : i8
    %1 = arith.divsi %c1_i8, %0 : i8
    return %1 : i8
  }
}
