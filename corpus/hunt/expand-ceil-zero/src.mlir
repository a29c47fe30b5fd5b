func.func @kernel(%x: f32) -> f32 {
  %r = math.ceil %x : f32
  return %r : f32
}
