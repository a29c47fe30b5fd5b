// verdict: unknown
func.func @f(%x: f32, %y: f32, %w: f32) -> f32 { %p = arith.addf %x, %y fastmath<reassoc,ninf> : f32
%r = arith.addf %p, %w fastmath<reassoc,ninf> : f32
return %r : f32 }
// -----
func.func @f(%x: f32, %y: f32, %w: f32) -> f32 { %p = arith.addf %w, %y fastmath<reassoc,ninf> : f32
%r = arith.addf %p, %x fastmath<reassoc,ninf> : f32
return %r : f32 }
