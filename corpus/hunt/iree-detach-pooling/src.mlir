func.func @kernel(%a: tensor<1x2x1xi8>, %w: tensor<1xi8>) -> tensor<1x2x1xi8> {
  %o = arith.constant dense<[[[1], [2]]]> : tensor<1x2x1xi8>
  %r = linalg.pooling_nwc_max ins(%a, %w : tensor<1x2x1xi8>, tensor<1xi8>) outs(%o : tensor<1x2x1xi8>) -> tensor<1x2x1xi8>
  return %r : tensor<1x2x1xi8>
}
