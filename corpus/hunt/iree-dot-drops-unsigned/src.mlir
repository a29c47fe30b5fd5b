func.func @kernel(%a: tensor<2xi8>, %y: tensor<2xi32>) -> tensor<i32> {
  %x = stablehlo.bitcast_convert %a : (tensor<2xi8>) -> tensor<2xui8>
  %w = stablehlo.convert %x : (tensor<2xui8>) -> tensor<2xi32>
  %r = stablehlo.dot %w, %y : (tensor<2xi32>, tensor<2xi32>) -> tensor<i32>
  return %r : tensor<i32>
}
