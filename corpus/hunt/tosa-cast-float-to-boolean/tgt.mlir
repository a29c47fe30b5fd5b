module {
  func.func @kernel() -> tensor<1xi1> {
    %cst = arith.constant dense<false> : tensor<1xi1>
    return %cst : tensor<1xi1>
  }
}
