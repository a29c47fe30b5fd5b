func.func @kernel(%x: f32) -> f32 {
  %c5_f32 = arith.constant 5.0 : f32
  %r = math.powf %x, %c5_f32 : f32
  return %r : f32
}
