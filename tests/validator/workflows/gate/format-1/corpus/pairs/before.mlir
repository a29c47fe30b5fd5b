func.func @f(%x: i8) -> i8 {
  %r = arith.addi %x, %x : i8
  return %r : i8
}
func.func @g(%x: i8) -> i8 {
  return %x : i8
}
