func.func @kernel() -> f32 {
  %c2_f32 = arith.constant 2.0 : f32
  %r = math.exp %c2_f32 : f32
  func.return %r : f32
}
