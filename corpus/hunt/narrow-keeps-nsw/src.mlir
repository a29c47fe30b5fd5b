func.func @kernel(%x: i7) -> i16 {
  %w = arith.extui %x : i7 to i16
  %r = arith.addi %w, %w overflow<nsw> : i16
  return %r : i16
}
