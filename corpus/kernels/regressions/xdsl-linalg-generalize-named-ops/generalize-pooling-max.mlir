// Seen in xdsl-opt 0.75.0: Hidden region of pooling_nchw_max is max(input, window), not max(acc,
// input).
func.func @f(%a0: tensor<1x1x3x3xf32>, %a1: tensor<2x2xf32>, %o: tensor<1x1x2x2xf32>) -> (tensor<1x1x2x2xf32>) {
  %r = linalg.pooling_nchw_max {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%a0, %a1 : tensor<1x1x3x3xf32>, tensor<2x2xf32>) outs(%o : tensor<1x1x2x2xf32>) -> tensor<1x1x2x2xf32>
  func.return %r : tensor<1x1x2x2xf32>
}
