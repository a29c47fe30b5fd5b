module {
  func.func @kernel(%arg0: tensor<1xf32>) -> tensor<1xf32> {
    %cst = arith.constant dense<0.000000e+00> : tensor<1xf32>
    return %cst : tensor<1xf32>
  }
}
