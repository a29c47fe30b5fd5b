builtin.module {
  func.func @kernel(%a: f32, %b: f32, %c: f32) -> f32 {
    %r = arith.addf %b, %c : f32
    %r_1 = arith.addf %r, %a : f32
    %r_2 = arith.addf %r_1, %b : f32
    func.return %r_2 : f32
  }
}
