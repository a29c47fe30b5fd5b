// verdict: unsupported
func.func @f(%x: f32) -> f32 { %r = math.sqrt %x : f32
  return %r : f32 }
// -----
func.func private @sqrtf(f32 {llvm.noundef}) -> f32
func.func @f(%x: f32) -> f32 { %r = func.call @sqrtf(%x) : (f32) -> f32
  return %r : f32 }
