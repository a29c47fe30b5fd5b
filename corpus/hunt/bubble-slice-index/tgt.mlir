#map = affine_map<(d0) -> (d0)>
module {
  func.func @kernel(%arg0: tensor<4xindex>) -> tensor<2xindex> {
    %extracted_slice = tensor.extract_slice %arg0[1] [2] [1] : tensor<4xindex> to tensor<2xindex>
    %0 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel"]} outs(%extracted_slice : tensor<2xindex>) {
    ^bb0(%out: index):
      %1 = linalg.index 0 : index
      linalg.yield %1 : index
    } -> tensor<2xindex>
    return %0 : tensor<2xindex>
  }
}
