// verdict: unknown
func.func private @partial(i2) -> (i2) attributes {llvm.readnone}
func.func @f() -> (i2, i2) {
  %0 = arith.constant 1 : i2
  %1 = func.call @partial(%0) : (i2) -> (i2)
  %2 = func.call @partial(%0) : (i2) -> (i2)
  %3 = arith.constant 2 : i2
  %4 = arith.divui %3, %2 : i2
  return %2, %4 : i2, i2
}
// -----
func.func private @partial(i2) -> (i2) attributes {llvm.readnone}
func.func @f() -> (i2, i2) {
  %0 = arith.constant 1 : i2
  %1 = func.call @partial(%0) : (i2) -> (i2)
  %2 = arith.constant 2 : i2
  %3 = arith.divui %2, %1 : i2
  %4 = func.call @partial(%0) : (i2) -> (i2)
  return %1, %3 : i2, i2
}
