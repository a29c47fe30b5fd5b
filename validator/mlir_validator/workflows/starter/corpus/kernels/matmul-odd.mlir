// A matmul of floats, at sizes that no tile divides.
func.func @matmul_odd(
    %a: tensor<3x5xf32>, %b: tensor<5x5xf32>, %c: tensor<3x5xf32>
) -> tensor<3x5xf32> {
  %r = linalg.matmul {root}
      ins(%a, %b : tensor<3x5xf32>, tensor<5x5xf32>)
      outs(%c : tensor<3x5xf32>) -> tensor<3x5xf32>
  return %r : tensor<3x5xf32>
}
