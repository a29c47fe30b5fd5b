// Bufferization gives a map an output with any contents.
// verdict: unknown
func.func @f(%a: tensor<3xi8>, %b: tensor<3xi8>) -> tensor<3xi8> {
  %r = linalg.map ins(%a, %b : tensor<3xi8>, tensor<3xi8>) outs(%a : tensor<3xi8>)
    (%x: i8, %y: i8, %init: i8) {
      %d = arith.subi %x, %y : i8
      linalg.yield %d : i8
    }
  return %r : tensor<3xi8>
}
// -----
func.func @f(%a: tensor<3xi8>, %b: tensor<3xi8>) -> tensor<3xi8> {
  %r = linalg.map ins(%a, %b : tensor<3xi8>, tensor<3xi8>) outs(%a : tensor<3xi8>)
    (%x: i8, %y: i8, %init: i8) {
      %d = arith.subi %init, %y : i8
      linalg.yield %d : i8
    }
  return %r : tensor<3xi8>
}
