module {
  func.func @kernel() -> tensor<1xf32> {
    %cst = arith.constant dense<-1.000000e+00> : tensor<1xf32>
    return %cst : tensor<1xf32>
  }
}
