func.func @kernel(%x: tensor<1xf32>) -> tensor<1xf32> {
  %r = tosa.clamp %x {min_val = 0xFF800000 : f32, max_val = 0x7F800000 : f32, nan_mode = IGNORE} : (tensor<1xf32>) -> tensor<1xf32>
  return %r : tensor<1xf32>
}
