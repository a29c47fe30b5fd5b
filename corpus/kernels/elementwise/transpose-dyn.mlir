// A transpose.
func.func @transpose_dyn(%a: tensor<?x?xf32>, %out: tensor<?x?xf32>) -> tensor<?x?xf32> {
  %r = linalg.transpose ins(%a : tensor<?x?xf32>) outs(%out : tensor<?x?xf32>)
      permutation = [1, 0] {root}
  return %r : tensor<?x?xf32>
}
