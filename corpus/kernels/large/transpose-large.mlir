// A transpose.
func.func @transpose_large(
    %a: tensor<512x768x3xf32>, %out: tensor<3x512x768xf32>
) -> tensor<3x512x768xf32> {
  %r = linalg.transpose ins(%a : tensor<512x768x3xf32>) outs(%out : tensor<3x512x768xf32>)
      permutation = [2, 0, 1] {root}
  return %r : tensor<3x512x768xf32>
}
