module {
  func.func @kernel(%arg0: complex<f32>, %arg1: complex<f32>) -> complex<f32> {
    return %arg0 : complex<f32>
  }
}
