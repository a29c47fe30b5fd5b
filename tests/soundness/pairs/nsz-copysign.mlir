// verdict: unknown
func.func @f(%x: f32, %y: f32) -> f32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %p = arith.addf %y, %zf : f32
%r = math.copysign %x, %y fastmath<nsz> : f32
return %r : f32 }
// -----
func.func @f(%x: f32, %y: f32) -> f32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %p = arith.addf %y, %zf : f32
%r = math.copysign %x, %p fastmath<nsz> : f32
return %r : f32 }
