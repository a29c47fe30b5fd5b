// verdict: proved
func.func private @ext() -> (i1 {llvm.noundef})
func.func @f(%x: i32, %y: i32) -> i32 { %c = func.call @ext() : () -> i1
  %r = arith.select %c, %x, %y : i32
  return %r : i32 }
// -----
func.func private @ext() -> (i1 {llvm.noundef})
func.func @f(%x: i32, %y: i32) -> i32 { %c = func.call @ext() : () -> i1
  %r = scf.if %c -> i32 { scf.yield %x : i32 } else { scf.yield %y : i32 }
  return %r : i32 }
