func.func @kernel(%a: tensor<2xi8>, %b: tensor<4xi8>) -> tensor<4xi8> {
  %r = tensor.insert_slice %a into %b[0] [2] [2] : tensor<2xi8> into tensor<4xi8>
  return %r : tensor<4xi8>
}
