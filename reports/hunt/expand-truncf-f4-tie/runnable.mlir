func.func @kernel(%b: i1) -> i4 {
  %c4_i4 = arith.constant 4 : i4
  %c2_i4 = arith.constant 2 : i4
  %r = arith.select %b, %c4_i4, %c2_i4 : i4
  return %r : i4
}
