func.func @twice(%x: i8) -> i8 {
  %a = arith.muli %x, %x : i8
  %b = arith.muli %x, %x : i8
  %r = arith.addi %a, %b : i8
  return %r : i8
}
