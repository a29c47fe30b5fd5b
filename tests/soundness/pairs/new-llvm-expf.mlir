// verdict: unsupported

func.func @f(%x: f32) -> f32 { %r = math.exp %x : f32
return %r : f32 }
// -----
llvm.func @expf(%x: f32) -> f32 { llvm.return %x : f32 }
func.func @f(%x: f32) -> f32 { %r = math.exp %x : f32
return %r : f32 }
