// verdict: unsupported
func.func @h(%x: i32) -> i32 attributes {llvm.linkage = #llvm.linkage<weak>} { return %x : i32 }
func.func @f(%x: i32) -> i32 { %r = call @h(%x) : (i32)->i32
return %r : i32 }
// -----
func.func @h(%x: i32) -> i32 attributes {llvm.linkage = #llvm.linkage<weak>} { return %x : i32 }
func.func @f(%x: i32) -> i32 { 
return %x : i32 }
