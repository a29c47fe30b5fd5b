module {
  func.func @kernel(%arg0: vector<2xf32>, %arg1: vector<2xf32>, %arg2: f32) -> f32 {
    %0 = arith.addf %arg0, %arg1 : vector<2xf32>
    %1 = vector.reduction <add>, %0, %arg2 : vector<2xf32> into f32
    return %1 : f32
  }
}
