// verdict: proved
func.func @f(%x: i32 {llvm.range = #llvm.constant_range<i32, 0, 8>}) -> i32 {
  %i7 = arith.constant 7 : i32
  %r = arith.andi %x, %i7 : i32
  return %r : i32 }
// -----
func.func @f(%x: i32 {llvm.range = #llvm.constant_range<i32, 0, 8>}) -> i32 {
  return %x : i32 }
