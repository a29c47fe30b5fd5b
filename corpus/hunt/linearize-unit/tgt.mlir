module {
  func.func @kernel(%arg0: index, %arg1: index) -> index {
    %c0 = arith.constant 0 : index
    return %c0 : index
  }
}
