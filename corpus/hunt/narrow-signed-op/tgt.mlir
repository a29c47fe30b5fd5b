module {
  func.func @kernel(%arg0: i8) -> i16 {
    %c3_i8 = arith.constant 3 : i8
    %0 = arith.divsi %arg0, %c3_i8 : i8
    %1 = arith.extui %0 : i8 to i16
    return %1 : i16
  }
}
