module {
  func.func @kernel(%arg0: tensor<1xi8>, %arg1: tensor<4xi8>) -> tensor<4xi8> {
    %c0_i8 = arith.constant 0 : i8
    %0 = linalg.fill ins(%c0_i8 : i8) outs(%arg1 : tensor<4xi8>) -> tensor<4xi8>
    %inserted_slice = tensor.insert_slice %arg0 into %0[1] [1] [2] : tensor<1xi8> into tensor<4xi8>
    return %inserted_slice : tensor<4xi8>
  }
}
