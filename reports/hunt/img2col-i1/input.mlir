func.func @kernel(%arg0: tensor<2x1x3x2xi1>, %arg1: tensor<1x2x2x3xi1>, %arg2: tensor<2x1x2x3xi1>) -> (tensor<2x1x2x3xi1>) {
  %v1 = linalg.conv_2d_nhwc_hwcf {dilations = dense<1> : tensor<2xi64>, strides = dense<1> : tensor<2xi64>} ins(%arg0, %arg1 : tensor<2x1x3x2xi1>, tensor<1x2x2x3xi1>) outs(%arg2 : tensor<2x1x2x3xi1>) -> tensor<2x1x2x3xi1>
  func.return %v1 : tensor<2x1x2x3xi1>
}
