#map = affine_map<(d0) -> (d0)>
module {
  func.func @kernel(%arg0: tensor<1xi8>) -> tensor<1xi8> {
    %0 = builtin.unrealized_conversion_cast %arg0 : tensor<1xi8> to tensor<1xui8>
    %1 = tensor.empty() : tensor<1xi8>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg0 : tensor<1xi8>) outs(%1 : tensor<1xi8>) {
    ^bb0(%in: i8, %out: i8):
      %c0_i8 = arith.constant 0 : i8
      %c0_i8_0 = arith.constant 0 : i8
      %5 = arith.maxui %c0_i8, %in : i8
      %6 = arith.minui %c0_i8_0, %5 : i8
      linalg.yield %6 : i8
    } -> tensor<1xi8>
    %3 = builtin.unrealized_conversion_cast %2 : tensor<1xi8> to tensor<1xui8>
    %4 = builtin.unrealized_conversion_cast %3 : tensor<1xui8> to tensor<1xi8>
    return %4 : tensor<1xi8>
  }
}
