func.func @kernel(%arg0: tensor<2x2xi8>, %arg1: tensor<2x2xi8>, %arg2: tensor<2x2xi8>) -> (tensor<2x2xi8>) {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2) -> (d2, d0)>, affine_map<(d0, d1, d2) -> (d2, d1)>, affine_map<(d0, d1, d2) -> (d0, d1)>], iterator_types = ["parallel", "parallel", "reduction"]} ins(%arg0, %arg1 : tensor<2x2xi8>, tensor<2x2xi8>) outs(%arg2 : tensor<2x2xi8>) {
    ^bb0(%in2: i8, %in3: i8, %out4: i8):
    %v5 = arith.muli %in2, %in3 : i8
    %v6 = arith.addi %out4, %v5 : i8
    linalg.yield %v6 : i8
  } -> tensor<2x2xi8>
  func.return %v1 : tensor<2x2xi8>
}
