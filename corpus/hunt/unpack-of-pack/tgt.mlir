module {
  func.func @kernel(%arg0: tensor<?xi8>, %arg1: tensor<?x2xi8>, %arg2: tensor<?xi8>) -> tensor<?xi8> {
    return %arg0 : tensor<?xi8>
  }
}
