// Seen in mlir-opt 22.1.8: Two nsw additions of constants are merged into one whose constant has
// wrapped, and nsw is kept.
func.func @f(%x: i8) -> i8 {
  %k = arith.constant 100 : i8
  %t = arith.addi %x, %k overflow<nsw> : i8
  %r = arith.addi %t, %k overflow<nsw> : i8
  return %r : i8
}
