// A matmul whose right operand is stored transposed.
func.func @matmul_transposed(
    %a: tensor<4x4xf32>, %b: tensor<3x4xf32>, %c: tensor<4x3xf32>
) -> tensor<4x3xf32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(m, n, k) -> (m, k)>,
                       affine_map<(m, n, k) -> (n, k)>,
                       affine_map<(m, n, k) -> (m, n)>],
      iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%a, %b : tensor<4x4xf32>, tensor<3x4xf32>) outs(%c : tensor<4x3xf32>) attrs = {root} {
  ^bb0(%x: f32, %y: f32, %acc: f32):
    %product = arith.mulf %x, %y : f32
    %v = arith.addf %acc, %product : f32
    linalg.yield %v : f32
  } -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}
