// verdict: unsupported
func.func private @h(%x: f32) -> f32  { %r = arith.addf %x, %x : f32
  return %r : f32 }
func.func @f(%x: f32) -> f32 { %r = func.call @h(%x) : (f32) -> f32
  return %r : f32 }
// -----
func.func private @h(%x: f32) -> f32 attributes {no_nans_fp_math = true, llvm.no_nans_fp_math = true} { %r = arith.addf %x, %x : f32
  return %r : f32 }
func.func @f(%x: f32) -> f32 { %r = func.call @h(%x) : (f32) -> f32
  return %r : f32 }
