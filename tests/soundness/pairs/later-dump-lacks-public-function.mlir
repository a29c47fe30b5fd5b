// verdict: error
func.func @f(%x: i32) -> i32 { return %x : i32 }
  func.func @g() { return }
// -----
module { func.func @f(%x: i32) -> i32 { return %x : i32 }
  func.func @g() { return } }
module { func.func @f(%x: i32) -> i32 { return %x : i32 } }
