func.func @kernel(%x: tensor<?xi8>) -> tensor<?xi8> {
  %c1_i8 = arith.constant 1 : i8
  %r = linalg.fill ins(%c1_i8 : i8) outs(%x : tensor<?xi8>) -> tensor<?xi8>
  return %r : tensor<?xi8>
}
