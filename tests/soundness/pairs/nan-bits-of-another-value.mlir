// A bitcast of another value in the source does not fix the bits of this NaN.
// verdict: unknown
func.func @f(%arg0: f32, %arg1: i32) -> i32 {
  %0 = arith.bitcast %arg0 : f32 to i32
  return %arg1 : i32
}
// -----
func.func @f(%arg0: f32, %arg1: i32) -> i32 {
  %0 = arith.bitcast %arg1 : i32 to f32
  %cst = arith.constant 1.000000e+00 : f32
  %1 = arith.mulf %0, %cst : f32
  %2 = arith.bitcast %1 : f32 to i32
  return %2 : i32
}
