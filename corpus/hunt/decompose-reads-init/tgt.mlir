#map = affine_map<(d0) -> (d0)>
module {
  func.func @kernel(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>) -> tensor<1xi8> {
    %c0_i8 = arith.constant 0 : i8
    %0 = tensor.empty() : tensor<1xi8>
    %1:2 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel"]} ins(%arg0 : tensor<1xi8>) outs(%arg1, %0 : tensor<1xi8>, tensor<1xi8>) {
    ^bb0(%in: i8, %out: i8, %out_0: i8):
      %3 = arith.addi %in, %out : i8
      linalg.yield %c0_i8, %3 : i8, i8
    } -> (tensor<1xi8>, tensor<1xi8>)
    %2 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel"]} ins(%arg0, %1#1 : tensor<1xi8>, tensor<1xi8>) outs(%arg1 : tensor<1xi8>) {
    ^bb0(%in: i8, %in_0: i8, %out: i8):
      %3 = arith.muli %in_0, %in_0 : i8
      linalg.yield %3 : i8
    } -> tensor<1xi8>
    return %2 : tensor<1xi8>
  }
}
