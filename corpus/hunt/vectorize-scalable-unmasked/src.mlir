func.func @kernel(%a: tensor<2xi8>, %o: tensor<i8>) -> tensor<i8> {
  %r = linalg.reduce { arith.addi } ins(%a : tensor<2xi8>) outs(%o : tensor<i8>) dimensions = [0]
  return %r : tensor<i8>
}
