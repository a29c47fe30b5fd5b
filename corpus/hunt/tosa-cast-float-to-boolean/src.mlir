func.func @kernel() -> tensor<1xi1> {
  %f = "tosa.const"() <{values = dense<2.0> : tensor<1xf32>}> : () -> tensor<1xf32>
  %u = tosa.cast %f : (tensor<1xf32>) -> tensor<1xi1>
  return %u : tensor<1xi1>
}
