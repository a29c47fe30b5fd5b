builtin.module {
  func.func @kernel() -> f32 {
    %c2_f32 = arith.constant 2.000000e+00 : f32
    %r = arith.constant 1.44269502 : f32
    %r_1 = arith.mulf %r, %c2_f32 : f32
    %r_2 = arith.constant 1.1920929e-07 : f32
    %r_3 = arith.constant -1.269550e+02 : f32
    %r_4 = arith.bitcast %r_1 : f32 to i32
    %r_5 = arith.sitofp %r_4 : i32 to f32
    %r_6 = arith.mulf %r_2, %r_5 : f32
    %r_7 = arith.addf %r_3, %r_6 : f32
    func.return %r_7 : f32
  }
}
