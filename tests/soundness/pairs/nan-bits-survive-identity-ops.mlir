// verdict: unknown
func.func private @mul(%x: f32, %y: f32) -> f32 { %r = arith.mulf %x, %y : f32
return %r : f32 }
func.func @f(%x: f32) -> i32 { %o = arith.constant 1.0 : f32
%y = call @mul(%x,%o) : (f32,f32)->f32
%p = arith.bitcast %x : f32 to i32
%q = arith.bitcast %y : f32 to i32
%d = arith.xori %p, %p : i32
return %d : i32 }
// -----
func.func private @mul(%x: f32, %y: f32) -> f32 { %r = arith.mulf %x, %y : f32
return %r : f32 }
func.func @f(%x: f32) -> i32 { %o = arith.constant 1.0 : f32
%y = call @mul(%x,%o) : (f32,f32)->f32
%p = arith.bitcast %x : f32 to i32
%q = arith.bitcast %y : f32 to i32
%d = arith.xori %p, %q : i32
return %d : i32 }
