// verdict: unknown
func.func private @sub(%x: f32, %y: f32) -> f32 { %r = arith.subf %x, %y : f32
return %r : f32 }
func.func @f(%x: f32) -> f32 { %z = arith.constant -0.0 : f32
%o = arith.constant 1.0 : f32
%n = arith.negf %x : f32
%m = call @sub(%z,%x) : (f32,f32)->f32
%p = math.copysign %o, %n : f32
%q = math.copysign %o, %m : f32
%r = arith.mulf %p, %p : f32
return %r : f32 }
// -----
func.func private @sub(%x: f32, %y: f32) -> f32 { %r = arith.subf %x, %y : f32
return %r : f32 }
func.func @f(%x: f32) -> f32 { %z = arith.constant -0.0 : f32
%o = arith.constant 1.0 : f32
%n = arith.negf %x : f32
%m = call @sub(%z,%x) : (f32,f32)->f32
%p = math.copysign %o, %n : f32
%q = math.copysign %o, %m : f32
%r = arith.mulf %p, %q : f32
return %r : f32 }
