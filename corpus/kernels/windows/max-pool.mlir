// Max pooling over 2x2 windows.
func.func @max_pool(
    %image: tensor<1x8x4x2xf32>, %window: tensor<2x2xf32>, %out: tensor<1x4x2x2xf32>
) -> tensor<1x4x2x2xf32> {
  %r = linalg.pooling_nhwc_max {root, strides = dense<2> : tensor<2xi64>, dilations = dense<1> : tensor<2xi64>}
      ins(%image, %window : tensor<1x8x4x2xf32>, tensor<2x2xf32>)
      outs(%out : tensor<1x4x2x2xf32>) -> tensor<1x4x2x2xf32>
  return %r : tensor<1x4x2x2xf32>
}
