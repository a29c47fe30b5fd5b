func.func @kernel(%x: tensor<3xi8>, %i: tensor<1xi32>, %u: tensor<2xi8>) -> tensor<3xi8> {
  %r = "stablehlo.scatter"(%x, %i, %u) ({
  ^bb0(%a: tensor<i8>, %b: tensor<i8>):
    stablehlo.return %b : tensor<i8>
  }) {scatter_dimension_numbers = #stablehlo.scatter<update_window_dims = [0], scatter_dims_to_operand_dims = [0], index_vector_dim = 0>, unique_indices = true} : (tensor<3xi8>, tensor<1xi32>, tensor<2xi8>) -> tensor<3xi8>
  return %r : tensor<3xi8>
}
