// verdict: unsupported
module @a  { func.func @f() { return } }
// -----
module @a attributes {sym_visibility = "private"} { func.func @f() { return } }
