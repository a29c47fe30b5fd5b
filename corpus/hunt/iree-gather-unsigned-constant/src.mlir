func.func @kernel(%x: tensor<2xi8>) -> tensor<1xi8> {
  %i = stablehlo.constant dense<200> : tensor<1xui8>
  %r = "stablehlo.gather"(%x, %i) {dimension_numbers = #stablehlo.gather<offset_dims = [0], start_index_map = [0], index_vector_dim = 0>, slice_sizes = array<i64: 1>} : (tensor<2xi8>, tensor<1xui8>) -> tensor<1xi8>
  return %r : tensor<1xi8>
}
