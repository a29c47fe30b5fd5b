func.func @kernel(%arg0: tensor<2xi8>, %arg1: tensor<2xi8>, %arg2: tensor<3xi8>) -> (tensor<2xi8>) {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} ins(%arg0 : tensor<2xi8>) outs(%arg1 : tensor<2xi8>) {
    ^bb0(%in2: i8, %out3: i8):
    %v4 = linalg.index 0 : index
    %v5 = arith.addi %v4, %v4 : index
    %v6 = tensor.extract %arg2[%v5] : tensor<3xi8>
    linalg.yield %v6 : i8
  } -> tensor<2xi8>
  func.return %v1 : tensor<2xi8>
}
