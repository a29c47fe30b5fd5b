func.func @kernel(%a: tensor<1xi8>, %b: tensor<1xi8>) -> tensor<1xi8> {
  %r = linalg.div ins(%a, %b : tensor<1xi8>, tensor<1xi8>) outs(%a : tensor<1xi8>) -> tensor<1xi8>
  return %r : tensor<1xi8>
}
