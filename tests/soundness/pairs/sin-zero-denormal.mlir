// verdict: proved
func.func @f() -> f32 {
  %fz = arith.constant 0.0 : f32
  %s = math.sin %fz : f32
  return %s : f32 }
// -----
func.func @f() -> f32 {
  %s = arith.constant 0x80000001 : f32
  return %s : f32 }
