// verdict: unsupported
module @a {
"foo.init"() : () -> ()
}
module @b {
}
func.func @f() {
return
}
// -----
module @a {
}
module @b {
"foo.init"() : () -> ()
}
func.func @f() {
return
}
