#map = affine_map<(d0, d1, d2) -> (d2, d0, d1)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
module {
  func.func @kernel(%arg0: tensor<2x2x2xi8>) -> tensor<2x2x2xi8> {
    %0 = tensor.empty() : tensor<2x2x2xi8>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg0 : tensor<2x2x2xi8>) outs(%0 : tensor<2x2x2xi8>) {
    ^bb0(%in: i8, %out: i8):
      linalg.yield %in : i8
    } -> tensor<2x2x2xi8>
    return %1 : tensor<2x2x2xi8>
  }
}
