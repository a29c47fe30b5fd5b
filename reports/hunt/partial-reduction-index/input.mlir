func.func @kernel(%arg0: tensor<2xi8>, %arg1: tensor<i8>) -> (tensor<i8>) {
  %v1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%arg0 : tensor<2xi8>) outs(%arg1 : tensor<i8>) {
    ^bb0(%in2: i8, %out3: i8):
    %v4 = linalg.index 0 : index
    %v5 = arith.index_cast %v4 : index to i8
    %v7 = arith.addi %out3, %v5 : i8
    linalg.yield %v7 : i8
  } -> tensor<i8>
  func.return %v1 : tensor<i8>
}
