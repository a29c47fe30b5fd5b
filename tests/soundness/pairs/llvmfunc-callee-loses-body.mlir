// verdict: counterexample
func.func private @h() -> i32 {
  %i1 = arith.constant 1 : i32
  return %i1 : i32 }
llvm.func @k() -> i32 { %v = func.call @h() : () -> i32
  llvm.return %v : i32 }
func.func @f() { return }
// -----
func.func private @h() -> i32 
llvm.func @k() -> i32 { %v = func.call @h() : () -> i32
  llvm.return %v : i32 }
func.func @f() { return }
