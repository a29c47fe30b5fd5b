// A quantised matmul, with a zero point for each input.
func.func @matmul_quantized(
    %a: tensor<4x4xi8>, %b: tensor<4x3xi8>, %a_zero: i32, %b_zero: i32, %c: tensor<4x3xi32>
) -> tensor<4x3xi32> {
  %r = linalg.quantized_matmul {root}
      ins(%a, %b, %a_zero, %b_zero : tensor<4x4xi8>, tensor<4x3xi8>, i32, i32)
      outs(%c : tensor<4x3xi32>) -> tensor<4x3xi32>
  return %r : tensor<4x3xi32>
}
