// verdict: unsupported
func.func private @h(%x: i32) -> i32 attributes {CConv = #llvm.cconv<fastcc>} { return %x : i32 }
func.func @f(%x: i32) -> i32 { %r = call @h(%x) {CConv = #llvm.cconv<fastcc>} : (i32)->i32
return %r : i32 }
// -----
func.func private @h(%x: i32) -> i32  { return %x : i32 }
func.func @f(%x: i32) -> i32 { %r = call @h(%x) {CConv = #llvm.cconv<fastcc>} : (i32)->i32
return %r : i32 }
