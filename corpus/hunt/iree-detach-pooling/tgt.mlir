#map = affine_map<(d0, d1, d2) -> (d0, d1, d2)>
module {
  func.func @kernel(%arg0: tensor<1x2x1xi8>, %arg1: tensor<1xi8>) -> tensor<1x2x1xi8> {
    %c0_i8 = arith.constant 0 : i8
    %cst = arith.constant dense<[[[1], [2]]]> : tensor<1x2x1xi8>
    %0 = tensor.empty() : tensor<1x2x1xi8>
    %1 = linalg.fill ins(%c0_i8 : i8) outs(%0 : tensor<1x2x1xi8>) -> tensor<1x2x1xi8>
    %2 = linalg.pooling_nwc_max ins(%arg0, %arg1 : tensor<1x2x1xi8>, tensor<1xi8>) outs(%1 : tensor<1x2x1xi8>) -> tensor<1x2x1xi8>
    %3 = linalg.generic {indexing_maps = [#map, #map, #map], iterator_types = ["parallel", "parallel", "parallel"]} ins(%2, %cst : tensor<1x2x1xi8>, tensor<1x2x1xi8>) outs(%1 : tensor<1x2x1xi8>) {
    ^bb0(%in: i8, %in_0: i8, %out: i8):
      %4 = arith.addi %in, %in_0 : i8
      linalg.yield %4 : i8
    } -> tensor<1x2x1xi8>
    return %3 : tensor<1x2x1xi8>
  }
}
