#map = affine_map<(d0) -> (d0)>
module {
  func.func @kernel(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>) -> tensor<2xi8> {
    %c1_i8 = arith.constant 1 : i8
    %0 = tensor.empty() : tensor<2xi8>
    %1 = linalg.fill ins(%c1_i8 : i8) outs(%0 : tensor<2xi8>) -> tensor<2xi8>
    %extracted_slice = tensor.extract_slice %1[0] [1] [1] : tensor<2xi8> to tensor<1xi8>
    %2 = linalg.generic {indexing_maps = [#map, #map], iterator_types = ["parallel"]} ins(%arg0 : tensor<1xi8>) outs(%extracted_slice : tensor<1xi8>) {
    ^bb0(%in: i8, %out: i8):
      %3 = arith.addi %in, %out : i8
      linalg.yield %3 : i8
    } -> tensor<1xi8>
    %inserted_slice = tensor.insert_slice %2 into %1[0] [1] [1] : tensor<1xi8> into tensor<2xi8>
    return %inserted_slice : tensor<2xi8>
  }
}
