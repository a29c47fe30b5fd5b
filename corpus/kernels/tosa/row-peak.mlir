func.func @row_peak(%x: tensor<2x2xf32>) -> tensor<2x1xf32> {
  %r = tosa.reduce_max %x {axis = 1 : i32} : (tensor<2x2xf32>) -> tensor<2x1xf32>
  return %r : tensor<2x1xf32>
}
