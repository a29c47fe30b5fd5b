// A convolution with zero points, rescaled to 8 bits for each channel, and clamped.
func.func @layer(%x: tensor<?x16x16x8xi8>, %w: tensor<2x3x3x8xi8>, %b: tensor<2xi32>) -> tensor<?x16x16x2xi8> {
  %x0 = "tosa.const"() <{values = dense<-128> : tensor<1xi8>}> : () -> tensor<1xi8>
  %w0 = "tosa.const"() <{values = dense<0> : tensor<1xi8>}> : () -> tensor<1xi8>
  %sum0 = "tosa.const"() <{values = dense<0> : tensor<1xi32>}> : () -> tensor<1xi32>
  %multipliers = "tosa.const"() <{values = dense<[1518500250, 1073741824]> : tensor<2xi32>}> : () -> tensor<2xi32>
  %shifts = "tosa.const"() <{values = dense<[38, 40]> : tensor<2xi8>}> : () -> tensor<2xi8>
  %sum = tosa.conv2d %x, %w, %b, %x0, %w0 {acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>} : (tensor<?x16x16x8xi8>, tensor<2x3x3x8xi8>, tensor<2xi32>, tensor<1xi8>, tensor<1xi8>) -> tensor<?x16x16x2xi32>
  %scaled = tosa.rescale %sum, %multipliers, %shifts, %sum0, %x0 {input_unsigned = false, output_unsigned = false, per_channel = true, rounding_mode = DOUBLE_ROUND, scale32 = true} : (tensor<?x16x16x2xi32>, tensor<2xi32>, tensor<2xi8>, tensor<1xi32>, tensor<1xi8>) -> tensor<?x16x16x2xi8>
  %positive = tosa.clamp %scaled {min_val = 0 : i8, max_val = 127 : i8} : (tensor<?x16x16x2xi8>) -> tensor<?x16x16x2xi8>
  %r = tosa.clamp %positive {min_val = -128 : i8, max_val = 96 : i8} : (tensor<?x16x16x2xi8>) -> tensor<?x16x16x2xi8>
  return %r : tensor<?x16x16x2xi8>
}
