func.func @kernel(%x: tensor<2x2xi8>, %i: tensor<1x1xi32>) -> tensor<1x2xi8> {
  %r = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<offset_dims = [1], collapsed_slice_dims = [0], start_index_map = [0], index_vector_dim = 1>, slice_sizes = array<i64: 1, 2>} : (tensor<2x2xi8>, tensor<1x1xi32>) -> tensor<1x2xi8>
  return %r : tensor<1x2xi8>
}
