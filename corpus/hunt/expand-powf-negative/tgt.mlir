module {
  func.func @kernel(%arg0: f32) -> f32 {
    %cst = arith.constant 5.000000e+00 : f32
    %0 = math.log %arg0 : f32
    %1 = arith.mulf %0, %cst : f32
    %2 = math.exp %1 : f32
    return %2 : f32
  }
}
