// A convolution with a dilation of 2.
func.func @conv1d_dilated_odd(
    %image: tensor<3x9x1xf32>, %window: tensor<3x1x2xf32>, %out: tensor<3x5x2xf32>
) -> tensor<3x5x2xf32> {
  %r = linalg.conv_1d_nwc_wcf {root, strides = dense<1> : tensor<1xi64>, dilations = dense<2> : tensor<1xi64>}
      ins(%image, %window : tensor<3x9x1xf32>, tensor<3x1x2xf32>)
      outs(%out : tensor<3x5x2xf32>) -> tensor<3x5x2xf32>
  return %r : tensor<3x5x2xf32>
}
