func.func @kernel(%z: complex<f32>) -> complex<f32> {
  %one = complex.constant [1.0 : f32, 0.0 : f32] : complex<f32>
  %r = complex.mul %z, %one : complex<f32>
  return %r : complex<f32>
}
