// verdict: unsupported
func.func @f(%x: i8) -> i8  { return %x : i8 }
// -----
func.func @f(%x: i8) -> i8 attributes {visibility_ = 1 : i64} { return %x : i8 }
