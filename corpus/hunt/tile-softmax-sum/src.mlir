func.func @kernel(%x: tensor<2xf32>, %o: tensor<2xf32>) -> tensor<2xf32> {
  %r = linalg.softmax dimension(0) ins(%x : tensor<2xf32>) outs(%o : tensor<2xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
