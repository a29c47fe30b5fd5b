// verdict: counterexample
module { module @a { func.func private @e(i32) -> i32
func.func @f(%x: i32) -> i32 { %r = call @e(%x) : (i32)->i32
return %r : i32 } }
module @b { 
func.func @k() { return } } }
// -----
module { module @a { func.func private @e(i32) -> i32
func.func @f(%x: i32) -> i32 { %r = call @e(%x) : (i32)->i32
return %r : i32 } }
module @b { llvm.func @e(%x: i32) -> i32 { llvm.return %x : i32 }
func.func @k() { return } } }
