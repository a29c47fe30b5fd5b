func.func @kernel(%a: vector<2xf32>) -> f32 {
  %m = vector.constant_mask [1] : vector<2xi1>
  %r = vector.mask %m { vector.reduction <maximumf>, %a : vector<2xf32> into f32 } : vector<2xi1> -> f32
  return %r : f32
}
