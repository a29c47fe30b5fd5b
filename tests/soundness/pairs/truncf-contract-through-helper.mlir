// verdict: unknown
func.func private @h(%x: f16) -> f32 { %e = arith.extf %x fastmath<contract> : f16 to f32
return %e : f32 }
func.func @f(%x: f32) -> f32 { %t = arith.truncf %x fastmath<contract> : f32 to f16
%r = call @h(%t) : (f16)->f32
return %r : f32 }
// -----
func.func private @h(%x: f16) -> f32 { %e = arith.extf %x fastmath<contract> : f16 to f32
return %e : f32 }
func.func @f(%x: f32) -> f32 { %t = arith.truncf %x fastmath<contract> : f32 to f16
%r = call @h(%t) : (f16)->f32
return %x : f32 }
