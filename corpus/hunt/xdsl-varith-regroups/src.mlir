func.func @kernel(%a: f32, %b: f32, %c: f32) -> f32 {
  %t = arith.addf %a, %b : f32
  %u = arith.addf %b, %c : f32
  %r = arith.addf %t, %u : f32
  func.return %r : f32
}
