func.func @kernel() -> complex<f32> {
  %z = complex.constant [0.0 : f32, 7.0 : f32] : complex<f32>
  %e = complex.exp %z : complex<f32>
  %r = complex.log %e : complex<f32>
  return %r : complex<f32>
}
