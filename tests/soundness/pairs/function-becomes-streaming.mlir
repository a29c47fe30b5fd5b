// verdict: unsupported
func.func @f(%x: f32) -> f32 attributes {} {
%k = arith.constant 1.0 : f32
%r = arith.divf %k, %x : f32
return %r : f32
}
// -----
func.func @f(%x: f32) -> f32 attributes {arm_streaming} {
%k = arith.constant 1.0 : f32
%r = arith.divf %k, %x : f32
return %r : f32
}
