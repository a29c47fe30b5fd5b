func.func @kernel(%a: tensor<1xi8>, %o: tensor<4xi8>) -> tensor<4xi8> {
  %c0_i8 = arith.constant 0 : i8
  %f = linalg.fill ins(%c0_i8 : i8) outs(%o : tensor<4xi8>) -> tensor<4xi8>
  %p = tensor.pad %a low[1] high[0] {
  ^bb0(%i: index):
    tensor.yield %c0_i8 : i8
  } : tensor<1xi8> to tensor<2xi8>
  %r = tensor.insert_slice %p into %f[0] [2] [2] : tensor<2xi8> into tensor<4xi8>
  return %r : tensor<4xi8>
}
