// verdict: unsupported
func.func private @e(f32) -> f32
func.func @f(%x: f32) -> f32 { %r = call @e(%x)  : (f32)->f32
return %r : f32 }
// -----
func.func private @e(f32) -> f32
func.func @f(%x: f32) -> f32 { %r = call @e(%x) {fastmathFlags = #llvm.fastmath<nnan>} : (f32)->f32
return %r : f32 }
