func.func @kernel(%x: i16) -> i8 {
  %c8_i16 = arith.constant 8 : i16
  %s = arith.shrsi %x, %c8_i16 : i16
  %r = arith.trunci %s overflow<nsw> : i16 to i8
  return %r : i8
}
