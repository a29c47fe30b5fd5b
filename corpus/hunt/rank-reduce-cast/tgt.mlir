module {
  func.func @kernel(%arg0: tensor<1x2xi8>, %arg1: tensor<2x2xi8>, %arg2: tensor<1x2xi16>) -> tensor<1x2xi16> {
    %collapsed = tensor.collapse_shape %arg0 [[0, 1]] : tensor<1x2xi8> into tensor<2xi8>
    %collapsed_0 = tensor.collapse_shape %arg2 [[0, 1]] : tensor<1x2xi16> into tensor<2xi16>
    %0 = linalg.vecmat {cast = #linalg.type_fn<cast_unsigned>} ins(%collapsed, %arg1 : tensor<2xi8>, tensor<2x2xi8>) outs(%collapsed_0 : tensor<2xi16>) -> tensor<2xi16>
    %expanded = tensor.expand_shape %0 [[0, 1]] output_shape [1, 2] : tensor<2xi16> into tensor<1x2xi16>
    return %expanded : tensor<1x2xi16>
  }
}
