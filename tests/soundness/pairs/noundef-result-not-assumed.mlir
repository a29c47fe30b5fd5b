// verdict: proved
func.func @f(%x: i32, %y: i32) -> (i32 {llvm.noundef}) {
  return %x : i32 }
// -----
func.func @f(%x: i32, %y: i32) -> (i32 {llvm.noundef}) {
  %i0 = arith.constant 0 : i32
  %c = arith.cmpi eq, %x, %i0 : i32
  scf.if %c { }
  return %x : i32 }
