// A batch of matmuls.
func.func @batch_matmul(
    %a: tensor<3x4x2xf32>, %b: tensor<3x2x2xf32>, %c: tensor<3x4x2xf32>
) -> tensor<3x4x2xf32> {
  %r = linalg.batch_matmul {root}
      ins(%a, %b : tensor<3x4x2xf32>, tensor<3x2x2xf32>)
      outs(%c : tensor<3x4x2xf32>) -> tensor<3x4x2xf32>
  return %r : tensor<3x4x2xf32>
}
