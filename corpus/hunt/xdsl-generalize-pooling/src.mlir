func.func @kernel(%a: tensor<1x1x1x1xf32>, %w: tensor<1x1xf32>, %o: tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32> {
  %r = linalg.pooling_nchw_max {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%a, %w : tensor<1x1x1x1xf32>, tensor<1x1xf32>) outs(%o : tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32>
  func.return %r : tensor<1x1x1x1xf32>
}
