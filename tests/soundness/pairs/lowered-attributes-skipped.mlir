// verdict: unsupported
func.func @f(%x: i32, %y: i32) -> i32 { %r = arith.ori %x, %y  : i32
return %r : i32 }
// -----
func.func @f(%x: i32, %y: i32) -> i32 { %r = arith.ori %x, %y {isDisjoint} : i32
return %r : i32 }
