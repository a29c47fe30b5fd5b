func.func @kernel(%x: f32) -> f32 {
  %c1_f32 = arith.constant 1.0 : f32
  %a = arith.maximumf %x, %c1_f32 : f32
  %r = math.ceil %a : f32
  return %r : f32
}
