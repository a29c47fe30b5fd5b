func.func @kernel(%x: i8) -> i8 {
  %cm2_i8 = arith.constant -2 : i8
  %r = math.ipowi %x, %cm2_i8 : i8
  return %r : i8
}
