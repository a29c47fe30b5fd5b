func.func @kernel(%a: tensor<2xi1>, %w: tensor<2xi1>, %o: tensor<1xi1>) -> tensor<1xi1> {
  %r = linalg.conv_1d ins(%a, %w : tensor<2xi1>, tensor<2xi1>) outs(%o : tensor<1xi1>) -> tensor<1xi1>
  return %r : tensor<1xi1>
}
