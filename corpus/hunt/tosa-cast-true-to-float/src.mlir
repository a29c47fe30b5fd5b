func.func @kernel() -> tensor<1xf32> {
  %b = "tosa.const"() <{values = dense<true> : tensor<1xi1>}> : () -> tensor<1xi1>
  %t = tosa.cast %b : (tensor<1xi1>) -> tensor<1xf32>
  return %t : tensor<1xf32>
}
