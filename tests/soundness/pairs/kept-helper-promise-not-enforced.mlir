// verdict: unsupported
func.func private @h(%x: i32 {llvm.returned}) -> i32 { %o = arith.constant 1 : i32
%y = arith.addi %x, %o : i32
return %x : i32 }
func.func @f(%x: i32) -> i32 { %o = arith.constant 1 : i32
%r = call @h(%x) : (i32)->i32
%s = arith.addi %r, %o : i32
return %s : i32 }
// -----
func.func private @h(%x: i32 {llvm.returned}) -> i32 { %o = arith.constant 1 : i32
%y = arith.addi %x, %o : i32
return %y : i32 }
func.func @f(%x: i32) -> i32 { %o = arith.constant 1 : i32
%r = call @h(%x) : (i32)->i32
%s = arith.addi %r, %o : i32
return %r : i32 }
