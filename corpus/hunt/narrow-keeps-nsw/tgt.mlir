module {
  func.func @kernel(%arg0: i7) -> i16 {
    %0 = arith.extui %arg0 : i7 to i16
    %1 = arith.trunci %0 : i16 to i8
    %2 = arith.addi %1, %1 overflow<nsw> : i8
    %3 = arith.extui %2 : i8 to i16
    return %3 : i16
  }
}
