// verdict: unsupported
func.func @f(%x: f32) -> f32 { %r = math.sin %x : f32
  return %r : f32 }
// -----
func.func @sinf(%x: f32) -> f32 { return %x : f32 }
func.func @f(%x: f32) -> f32 { %r = math.sin %x : f32
  return %r : f32 }
