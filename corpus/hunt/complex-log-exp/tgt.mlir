module {
  func.func @kernel() -> complex<f32> {
    %cst = complex.constant [0.000000e+00 : f32, 7.000000e+00 : f32] : complex<f32>
    return %cst : complex<f32>
  }
}
