// verdict: proved
func.func private @ext(i32 {llvm.returned}) -> i32
func.func @f(%x: i32) -> i32 { %v = func.call @ext(%x) : (i32) -> i32
  return %v : i32 }
// -----
func.func private @ext(i32 {llvm.returned}) -> i32
func.func @f(%x: i32) -> i32 { %v = func.call @ext(%x) : (i32) -> i32
  return %x : i32 }
