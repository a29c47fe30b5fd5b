#map = affine_map<(d0, d1) -> (d0, d1)>
module {
  func.func @kernel(%arg0: tensor<2xf32>) -> tensor<2xf32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %0 = tensor.empty() : tensor<2xf32>
    %expanded = tensor.expand_shape %arg0 [[0, 1]] output_shape [2, 1] : tensor<2xf32> into tensor<2x1xf32>
    %expanded_0 = tensor.expand_shape %0 [[0, 1]] output_shape [2, 1] : tensor<2xf32> into tensor<2x1xf32>
    %1 = linalg.generic {indexing_maps = [#map], iterator_types = ["parallel", "parallel"]} outs(%expanded_0 : tensor<2x1xf32>) {
    ^bb0(%out: f32):
      %2 = linalg.index 0 : index
      %3 = arith.subi %c1, %2 : index
      %extracted = tensor.extract %expanded[%3, %c0] : tensor<2x1xf32>
      %4 = arith.negf %extracted : f32
      %5 = arith.cmpi eq, %3, %c1 : index
      %6 = arith.select %5, %4, %extracted : f32
      linalg.yield %6 : f32
    } -> tensor<2x1xf32>
    %collapsed = tensor.collapse_shape %1 [[0, 1]] : tensor<2x1xf32> into tensor<2xf32>
    return %collapsed : tensor<2xf32>
  }
}
