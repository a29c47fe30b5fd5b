func.func @kernel(%z: complex<f32>, %d: complex<f32>) -> complex<f32> {
  %s = complex.add %z, %d : complex<f32>
  %r = complex.sub %s, %d : complex<f32>
  return %r : complex<f32>
}
