// A matmul too large to unroll.
func.func @matmul_large(
    %a: tensor<1024x4096xf32>, %b: tensor<4096x768xf32>, %c: tensor<1024x768xf32>
) -> tensor<1024x768xf32> {
  %r = linalg.matmul {root}
      ins(%a, %b : tensor<1024x4096xf32>, tensor<4096x768xf32>)
      outs(%c : tensor<1024x768xf32>) -> tensor<1024x768xf32>
  return %r : tensor<1024x768xf32>
}
