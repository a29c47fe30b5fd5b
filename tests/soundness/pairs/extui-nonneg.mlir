// verdict: unsupported
func.func @f(%x: i8) -> i32 { %r = arith.extui %x  : i8 to i32
return %r : i32 }
// -----
func.func @f(%x: i8) -> i32 { %r = arith.extui %x {nonNeg} : i8 to i32
return %r : i32 }
