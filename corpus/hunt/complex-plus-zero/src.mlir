func.func @kernel(%z: complex<f32>) -> complex<f32> {
  %k = complex.constant [0.0 : f32, 0.0 : f32] : complex<f32>
  %r = complex.add %z, %k : complex<f32>
  return %r : complex<f32>
}
