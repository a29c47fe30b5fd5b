// verdict: unsupported
func.func private @e(i8 {llvm.signext}) -> i32
func.func @f(%x: i8) -> i32 { %r = call @e(%x) {arg_attrs = [{llvm.signext}]} : (i8)->i32
return %r : i32 }
// -----
func.func private @e(i8 {llvm.signext}) -> i32
func.func @f(%x: i8) -> i32 { %r = call @e(%x)  : (i8)->i32
return %r : i32 }
