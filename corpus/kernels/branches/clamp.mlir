// Clamps a number, and says which side it left by.
func.func @clamp(%x: i32, %low: i32, %high: i32) -> (i32, i32) {
  %inside = arith.constant 0 : i32
  %under = arith.constant -1 : i32
  %over = arith.constant 1 : i32
  %is_low = arith.cmpi slt, %x, %low : i32
  cf.cond_br %is_low, ^done(%low, %under : i32, i32), ^upper
^upper:
  %is_high = arith.cmpi sgt, %x, %high : i32
  cf.cond_br %is_high, ^high, ^done(%x, %inside : i32, i32)
^high:
  cf.br ^done(%high, %over : i32, i32)
^done(%value: i32, %side: i32):
  return %value, %side : i32, i32
}
