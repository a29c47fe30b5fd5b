func.func @kernel(%x: i8) -> i8 {
  %c100_i8 = arith.constant 100 : i8
  %t = arith.addi %x, %c100_i8 overflow<nsw> : i8
  %r = arith.addi %t, %c100_i8 overflow<nsw> : i8
  return %r : i8
}
