// Sum pooling over windows that overlap.
func.func @sum_pool_odd(
    %image: tensor<3x11x1xi32>, %window: tensor<3xi32>, %out: tensor<3x5x1xi32>
) -> tensor<3x5x1xi32> {
  %r = linalg.pooling_nwc_sum {root, strides = dense<2> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>}
      ins(%image, %window : tensor<3x11x1xi32>, tensor<3xi32>)
      outs(%out : tensor<3x5x1xi32>) -> tensor<3x5x1xi32>
  return %r : tensor<3x5x1xi32>
}
