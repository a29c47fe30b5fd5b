// verdict: unsupported
func.func @"m::k"() {
return
}
func.func @f(%x: i32) -> i32 {
return %x : i32
}
// -----
module @m {
func.func @k() {
return
}
}
func.func @f(%x: i32) -> i32 {
return %x : i32
}
