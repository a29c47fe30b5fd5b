module {
  func.func @kernel(%arg0: i4, %arg1: i4) -> i16 {
    %0 = arith.extui %arg0 : i4 to i16
    %1 = arith.extui %arg1 : i4 to i16
    %2 = arith.trunci %0 : i16 to i8
    %3 = arith.trunci %1 : i16 to i8
    %4 = arith.shrui %2, %3 : i8
    %5 = arith.extui %4 : i8 to i16
    return %5 : i16
  }
}
