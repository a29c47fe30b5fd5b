builtin.module {
  func.func @kernel(%a: tensor<1x1x1x1xf32>, %w: tensor<1x1xf32>, %o: tensor<1x1x1x1xf32>) -> tensor<1x1x1x1xf32> {
    %r = linalg.generic {indexing_maps = [affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, (d2 + d4), (d3 + d5))>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d4, d5)>, affine_map<(d0, d1, d2, d3, d4, d5) -> (d0, d1, d2, d3)>], iterator_types = ["parallel", "parallel", "parallel", "parallel", "reduction", "reduction"]} ins(%a, %w : tensor<1x1x1x1xf32>, tensor<1x1xf32>) outs(%o : tensor<1x1x1x1xf32>) {
    ^bb0(%0: f32, %1: f32, %2: f32):
      %3 = arith.maximumf %0, %1 : f32
      linalg.yield %3 : f32
    } -> tensor<1x1x1x1xf32>
    func.return %r : tensor<1x1x1x1xf32>
  }
}
