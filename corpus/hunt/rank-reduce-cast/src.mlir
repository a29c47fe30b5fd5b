func.func @kernel(%a: tensor<1x2xi8>, %b: tensor<2x2xi8>, %o: tensor<1x2xi16>) -> tensor<1x2xi16> {
  %r = linalg.matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %b : tensor<1x2xi8>, tensor<2x2xi8>) outs(%o : tensor<1x2xi16>) -> tensor<1x2xi16>
  return %r : tensor<1x2xi16>
}
