// verdict: unsupported
func.func private @sinf(f32) -> f32 
func.func @f(%x: f32) -> f32 {
%r = func.call @sinf(%x) : (f32) -> f32
return %r : f32
}
// -----
func.func private @sinf(f32) -> f32 attributes {func.varargs = true}
func.func @f(%x: f32) -> f32 {
%r = func.call @sinf(%x) : (f32) -> f32
return %r : f32
}
