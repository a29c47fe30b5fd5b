// A depthwise convolution.
func.func @depthwise(
    %image: tensor<2x5x2xi32>, %window: tensor<2x2xi32>, %out: tensor<2x4x2xi32>
) -> tensor<2x4x2xi32> {
  %r = linalg.depthwise_conv_1d_nwc_wc {root, strides = dense<1> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>}
      ins(%image, %window : tensor<2x5x2xi32>, tensor<2x2xi32>)
      outs(%out : tensor<2x4x2xi32>) -> tensor<2x4x2xi32>
  return %r : tensor<2x4x2xi32>
}
