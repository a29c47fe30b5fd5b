func.func @kernel(%a: vector<2xf32>, %b: vector<2xf32>, %c: f32) -> f32 {
  %s = vector.reduction <mul>, %a, %c : vector<2xf32> into f32
  %r = vector.reduction <add>, %b, %s : vector<2xf32> into f32
  return %r : f32
}
