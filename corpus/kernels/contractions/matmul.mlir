// A matmul of integers.
func.func @matmul(
    %a: tensor<4x4xi32>, %b: tensor<4x6xi32>, %c: tensor<4x6xi32>
) -> tensor<4x6xi32> {
  %r = linalg.matmul {root}
      ins(%a, %b : tensor<4x4xi32>, tensor<4x6xi32>)
      outs(%c : tensor<4x6xi32>) -> tensor<4x6xi32>
  return %r : tensor<4x6xi32>
}
