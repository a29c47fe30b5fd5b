module {
  func.func @kernel(%arg0: f32) -> f32 {
    %cst = arith.constant 0.000000e+00 : f32
    %cst_0 = arith.constant 1.000000e+00 : f32
    %0 = arith.maximumf %arg0, %cst_0 : f32
    %1 = arith.fptosi %0 : f32 to i64
    %2 = arith.sitofp %1 : i64 to f32
    %3 = math.copysign %2, %0 : f32
    %4 = arith.cmpf ogt, %0, %3 : f32
    %5 = arith.select %4, %cst_0, %cst : f32
    %6 = arith.addf %3, %5 : f32
    return %6 : f32
  }
}
