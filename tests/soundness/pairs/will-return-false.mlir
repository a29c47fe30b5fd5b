// verdict: counterexample
func.func private @p(i32) attributes {llvm.will_return = false}
func.func @f(%x: i32) -> i32 {
  %i1 = arith.constant 1 : i32
  func.call @p(%x) : (i32) -> ()
  %d = arith.divui %i1, %x : i32
  return %d : i32 }
// -----
func.func private @p(i32) attributes {llvm.will_return = false}
func.func @f(%x: i32) -> i32 {
  %i1 = arith.constant 1 : i32
  %d = arith.divui %i1, %x : i32
  func.call @p(%x) : (i32) -> ()
  return %d : i32 }
