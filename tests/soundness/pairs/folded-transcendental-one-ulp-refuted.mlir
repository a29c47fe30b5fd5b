// verdict: unknown
func.func @f() -> f32 {
  %f1 = arith.constant 1.0 : f32
  %f2 = arith.constant 2.0 : f32
  %s = math.sin %f1 : f32
  %t = arith.mulf %s, %f2 : f32
  return %t : f32 }
// -----
func.func @f() -> f32 {
  %t = arith.constant 0x3FD76AA5 : f32
  return %t : f32 }
