// verdict: unknown
func.func @f(%x: f32) -> i32 { %o = arith.constant 1.0 : f32
%y = arith.mulf %x, %o : f32
%p = arith.bitcast %x : f32 to i32
return %p : i32 }
// -----
func.func @f(%x: f32) -> i32 { %o = arith.constant 1.0 : f32
%y = arith.mulf %x, %o : f32
%p = arith.bitcast %y : f32 to i32
return %p : i32 }
