// A convolution with a stride of 2.
func.func @conv2d_strided(
    %image: tensor<1x9x4x1xi32>, %window: tensor<3x2x1x2xi32>, %out: tensor<1x4x2x2xi32>
) -> tensor<1x4x2x2xi32> {
  %r = linalg.conv_2d_nhwc_hwcf {root, strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%image, %window : tensor<1x9x4x1xi32>, tensor<3x2x1x2xi32>)
      outs(%out : tensor<1x4x2x2xi32>) -> tensor<1x4x2x2xi32>
  return %r : tensor<1x4x2x2xi32>
}
