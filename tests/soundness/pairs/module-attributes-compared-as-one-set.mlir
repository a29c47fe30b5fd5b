// verdict: unsupported
module @a attributes {llvm.data_layout = "E"} { func.func @f() { return } }
module @b  { func.func @f() { return } }
// -----
module @a  { func.func @f() { return } }
module @b attributes {llvm.data_layout = "E"} { func.func @f() { return } }
