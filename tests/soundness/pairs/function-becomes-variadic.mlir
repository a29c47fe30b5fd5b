// verdict: unsupported
func.func @f(%x: i32 {}) -> (i32 {}) attributes {} {
return %x : i32
}
// -----
func.func @f(%x: i32 {}) -> (i32 {}) attributes {func.varargs = true} {
return %x : i32
}
