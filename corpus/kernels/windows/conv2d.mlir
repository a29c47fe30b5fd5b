// A 2x2 convolution with channels.
func.func @conv2d(
    %image: tensor<1x5x3x2xf32>, %window: tensor<2x2x2x2xf32>, %out: tensor<1x4x2x2xf32>
) -> tensor<1x4x2x2xf32> {
  %r = linalg.conv_2d_nhwc_hwcf {root, strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%image, %window : tensor<1x5x3x2xf32>, tensor<2x2x2x2xf32>)
      outs(%out : tensor<1x4x2x2xf32>) -> tensor<1x4x2x2xf32>
  return %r : tensor<1x4x2x2xf32>
}
