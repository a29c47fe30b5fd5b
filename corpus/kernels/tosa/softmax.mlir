// Softmax over the columns, between two transposes.
func.func @softmax(%x: tensor<3x2xf32>) -> tensor<3x2xf32> {
  %shift = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %rows = tosa.transpose %x {perms = array<i32: 1, 0>} : (tensor<3x2xf32>) -> tensor<2x3xf32>
  %powers = tosa.exp %rows : (tensor<2x3xf32>) -> tensor<2x3xf32>
  %columns = tosa.transpose %powers {perms = array<i32: 1, 0>} : (tensor<2x3xf32>) -> tensor<3x2xf32>
  %sums = tosa.reduce_sum %columns {axis = 0 : i32} : (tensor<3x2xf32>) -> tensor<1x2xf32>
  %shares = tosa.reciprocal %sums : (tensor<1x2xf32>) -> tensor<1x2xf32>
  %r = tosa.mul %columns, %shares, %shift : (tensor<3x2xf32>, tensor<1x2xf32>, tensor<1xi8>) -> tensor<3x2xf32>
  return %r : tensor<3x2xf32>
}
