module {
  func.func @kernel(%arg0: tensor<2xi8>) -> tensor<1xi8> {
    %extracted_slice = tensor.extract_slice %arg0[0] [1] [1] : tensor<2xi8> to tensor<1xi8>
    return %extracted_slice : tensor<1xi8>
  }
}
