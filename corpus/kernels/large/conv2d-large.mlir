// A convolution too large to unroll.
func.func @conv2d_large(
    %image: tensor<8x58x58x64xf32>, %window: tensor<3x3x64x128xf32>, %out: tensor<8x56x56x128xf32>
) -> tensor<8x56x56x128xf32> {
  %r = linalg.conv_2d_nhwc_hwcf {root, strides = dense<1> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%image, %window : tensor<8x58x58x64xf32>, tensor<3x3x64x128xf32>)
      outs(%out : tensor<8x56x56x128xf32>) -> tensor<8x56x56x128xf32>
  return %r : tensor<8x56x56x128xf32>
}
