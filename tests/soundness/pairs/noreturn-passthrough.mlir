// verdict: unsupported
func.func private @abort() attributes {passthrough = ["noreturn"]}
func.func @f() -> i32 {
  %i1 = arith.constant 1 : i32
  func.call @abort() : () -> ()
  return %i1 : i32 }
// -----
func.func private @abort() attributes {passthrough = ["noreturn"]}
func.func @f() -> i32 {
  %i2 = arith.constant 2 : i32
  func.call @abort() : () -> ()
  return %i2 : i32 }
