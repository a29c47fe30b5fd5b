// A transpose.
func.func @transpose(%a: tensor<6x4xf32>, %out: tensor<4x6xf32>) -> tensor<4x6xf32> {
  %r = linalg.transpose ins(%a : tensor<6x4xf32>) outs(%out : tensor<4x6xf32>)
      permutation = [1, 0] {root}
  return %r : tensor<4x6xf32>
}
