// verdict: counterexample
func.func private @h(%x: i32 {llvm.noundef}) -> i32 { return %x : i32 }
func.func @f(%c: i1, %x: i32) -> i32 {
  %i0 = arith.constant 0 : i32
  %r = scf.if %c -> i32 { %v = func.call @h(%x) : (i32) -> i32
  scf.yield %v : i32 } else { scf.yield %i0 : i32 }
  return %r : i32 }
// -----
func.func private @h(%x: i32 {llvm.noundef}) -> i32 { return %x : i32 }
func.func @f(%c: i1, %x: i32) -> i32 {
  %i0 = arith.constant 0 : i32
  %v = func.call @h(%x) : (i32) -> i32
  %r = scf.if %c -> i32 { 
  scf.yield %v : i32 } else { scf.yield %i0 : i32 }
  return %r : i32 }
