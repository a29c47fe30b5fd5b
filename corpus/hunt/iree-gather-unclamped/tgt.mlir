#map = affine_map<(d0, d1, d2) -> (d0, d1)>
#map1 = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
module {
  func.func @kernel(%arg0: tensor<2x2xi8>, %arg1: tensor<1x1xi32>) -> tensor<1x2xi8> {
    %0 = tensor.empty() : tensor<1x1x2xi8>
    %1 = linalg.generic {indexing_maps = [#map, #map1], iterator_types = ["parallel", "parallel", "parallel"]} ins(%arg1 : tensor<1x1xi32>) outs(%0 : tensor<1x1x2xi8>) {
    ^bb0(%in: i32, %out: i8):
      %2 = arith.index_cast %in : i32 to index
      %3 = linalg.index 2 : index
      %extracted = tensor.extract %arg0[%2, %3] : tensor<2x2xi8>
      linalg.yield %extracted : i8
    } -> tensor<1x1x2xi8>
    %collapsed = tensor.collapse_shape %1 [[0], [1, 2]] : tensor<1x1x2xi8> into tensor<1x2xi8>
    return %collapsed : tensor<1x2xi8>
  }
}
