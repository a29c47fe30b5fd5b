// verdict: proved
func.func private @ext() -> (i32 {llvm.range = #llvm.constant_range<i32, 0, 8>})
func.func @f() -> i32 {
  %i7 = arith.constant 7 : i32
  %v = func.call @ext() : () -> i32
  %r = arith.andi %v, %i7 : i32
  return %r : i32 }
// -----
func.func private @ext() -> (i32 {llvm.range = #llvm.constant_range<i32, 0, 8>})
func.func @f() -> i32 {
  %i7 = arith.constant 7 : i32
  %v = func.call @ext() : () -> i32
  %r = arith.andi %v, %i7 : i32
  return %v : i32 }
