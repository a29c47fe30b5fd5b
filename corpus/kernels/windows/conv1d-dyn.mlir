// A convolution of any number of images, with any number of channels.
func.func @conv1d_dyn(
    %image: tensor<?x6x?xf32>, %window: tensor<2x?x?xf32>, %out: tensor<?x5x?xf32>
) -> tensor<?x5x?xf32> {
  %r = linalg.conv_1d_nwc_wcf {root, strides = dense<1> : tensor<1xi64>, dilations = dense<1> : tensor<1xi64>}
      ins(%image, %window : tensor<?x6x?xf32>, tensor<2x?x?xf32>)
      outs(%out : tensor<?x5x?xf32>) -> tensor<?x5x?xf32>
  return %r : tensor<?x5x?xf32>
}
