func.func @kernel(%x: tensor<2x2xi8>, %s: tensor<2xi32>) -> tensor<2x2xi8> {
  %d = tensor.cast %x : tensor<2x2xi8> to tensor<?x?xi8>
  %r = "stablehlo.dynamic_broadcast_in_dim"(%d, %s) {broadcast_dimensions = array<i64: 1, 0>, known_nonexpanding_dimensions = array<i64: 0, 1>} : (tensor<?x?xi8>, tensor<2xi32>) -> tensor<2x2xi8>
  return %r : tensor<2x2xi8>
}
