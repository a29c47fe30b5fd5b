func.func @kernel(%x: i4, %y: i4) -> i16 {
  %w = arith.extui %x : i4 to i16
  %n = arith.extui %y : i4 to i16
  %r = arith.shrui %w, %n : i16
  return %r : i16
}
