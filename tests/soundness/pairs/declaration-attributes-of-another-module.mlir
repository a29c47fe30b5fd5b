// verdict: counterexample
func.func private @ext(i32) -> i32 attributes {llvm.readnone, will_return}
module @a { func.func private @ext(i32) -> i32
func.func @f(%x: i32) { %v = func.call @ext(%x) : (i32) -> i32
  return } }
// -----
func.func private @ext(i32) -> i32 attributes {llvm.readnone, will_return}
module @a { func.func private @ext(i32) -> i32
func.func @f(%x: i32) { 
  return } }
