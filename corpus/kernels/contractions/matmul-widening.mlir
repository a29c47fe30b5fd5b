// A matmul of 8-bit inputs into 32-bit accumulators.
func.func @matmul_widening(
    %a: tensor<2x4xi8>, %b: tensor<4x3xi8>, %c: tensor<2x3xi32>
) -> tensor<2x3xi32> {
  %r = linalg.matmul {root}
      ins(%a, %b : tensor<2x4xi8>, tensor<4x3xi8>)
      outs(%c : tensor<2x3xi32>) -> tensor<2x3xi32>
  return %r : tensor<2x3xi32>
}
