module {
  func.func @kernel(%arg0: tensor<2x2xi8>, %arg1: tensor<2xi32>) -> tensor<2x2xi8> {
    return %arg0 : tensor<2x2xi8>
  }
}
