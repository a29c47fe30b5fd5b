func.func @kernel(%o: tensor<4xindex>) -> tensor<2xindex> {
  %g = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>], iterator_types = ["parallel"]} outs(%o : tensor<4xindex>) {
  ^bb0(%z: index):
    %i = linalg.index 0 : index
    linalg.yield %i : index
  } -> tensor<4xindex>
  %r = tensor.extract_slice %g[1] [2] [1] : tensor<4xindex> to tensor<2xindex>
  return %r : tensor<2xindex>
}
