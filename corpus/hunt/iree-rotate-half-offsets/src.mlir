func.func @kernel(%x: tensor<2xf32>) -> tensor<2xf32> {
  %h = tensor.extract_slice %x[0] [1] [1] : tensor<2xf32> to tensor<1xf32>
  %n = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%h : tensor<1xf32>) outs(%h : tensor<1xf32>) {
  ^bb0(%a: f32, %b: f32):
    %v = arith.negf %a : f32
    linalg.yield %v : f32
  } -> tensor<1xf32>
  %r = tensor.concat dim(0) %n, %h : (tensor<1xf32>, tensor<1xf32>) -> tensor<2xf32>
  return %r : tensor<2xf32>
}
