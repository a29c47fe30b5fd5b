// verdict: unknown
func.func @f(%x: f32) -> (f32, f32) {
  %f1 = arith.constant 1.0 : f32
  %f2 = arith.constant 2.0 : f32
  %s = math.sin %f1 : f32
  %h = arith.constant 0x3FD76AA4 : f32
  %t = arith.divf %h, %f2 : f32
  return %s, %t : f32, f32 }
// -----
func.func @f(%x: f32) -> (f32, f32) {
  %s = arith.constant 0x3F576AA5 : f32
  %t = arith.constant 0x3F576AA4 : f32
  return %s, %t : f32, f32 }
