// The outer maximum has the zero that the inner one took.
// verdict: counterexample
func.func @f(%arg0: f32) -> i1 {
  %cst = arith.constant 0.000000e+00 : f32
  %cst_0 = arith.constant -0.000000e+00 : f32
  %cst_1 = arith.constant 1.000000e+00 : f32
  %cst_2 = arith.constant 0x7FC00000 : f32
  %cst_3 = arith.constant -1.000000e+00 : f32
  %0 = arith.minimumf %arg0, %cst_3 : f32
  %1 = arith.maxnumf %cst, %cst_0 : f32
  %2 = arith.maxnumf %1, %0 : f32
  %3 = math.copysign %cst_1, %1 : f32
  %4 = math.copysign %cst_1, %2 : f32
  %5 = arith.cmpf oeq, %3, %4 : f32
  return %5 : i1
}
// -----
func.func @f(%arg0: f32) -> i1 {
  %cst = arith.constant 0.000000e+00 : f32
  %cst_0 = arith.constant -0.000000e+00 : f32
  %cst_1 = arith.constant 1.000000e+00 : f32
  %cst_2 = arith.constant 0x7FC00000 : f32
  %false = arith.constant false
  return %false : i1
}
