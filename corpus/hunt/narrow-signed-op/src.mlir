func.func @kernel(%x: i8) -> i16 {
  %c3_i16 = arith.constant 3 : i16
  %w = arith.extui %x : i8 to i16
  %r = arith.divsi %w, %c3_i16 : i16
  return %r : i16
}
