// verdict: unknown
func.func @f() -> (f32, f32) {
  %f1 = arith.constant 1.0 : f32
  %t = arith.constant 0x3F576AA5 : f32
  %s = math.sin %f1 : f32
  return %s, %t : f32, f32 }
// -----
func.func @f() -> (f32, f32) {
  %t = arith.constant 0x3F576AA5 : f32
  return %t, %t : f32, f32 }
