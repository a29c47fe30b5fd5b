module {
  func.func @kernel(%arg0: i2) -> i1 {
    %false = arith.constant false
    return %false : i1
  }
}
