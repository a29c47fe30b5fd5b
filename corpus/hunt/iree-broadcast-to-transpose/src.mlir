func.func @kernel(%x: tensor<2x2x2xi8>) -> tensor<2x2x2xi8> {
  %r = stablehlo.broadcast_in_dim %x, dims = [1, 2, 0] : (tensor<2x2x2xi8>) -> tensor<2x2x2xi8>
  return %r : tensor<2x2x2xi8>
}
