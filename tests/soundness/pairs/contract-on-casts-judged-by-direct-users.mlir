// verdict: unknown
func.func @f(%x: f32) -> (f32,f32) { %t = arith.truncf %x fastmath<contract> : f32 to f16
%q = arith.extf %t fastmath<contract> : f16 to f32
%r = arith.extf %t  : f16 to f32
return %q, %r : f32,f32 }
// -----
func.func @f(%x: f32) -> (f32,f32) { %t = arith.truncf %x fastmath<contract> : f32 to f16
%q = arith.extf %t fastmath<contract> : f16 to f32
%r = arith.extf %t fastmath<contract> : f16 to f32
return %q, %r : f32,f32 }
