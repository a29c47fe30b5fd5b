// Powers with constant exponents, and a count of leading zeros.
func.func @integer_powers(%x: i8, %y: i8) -> (i8, i8) {
  %two = arith.constant 2 : i8
  %three = arith.constant 3 : i8
  %square = math.ipowi %x, %two : i8
  %cube = math.ipowi %y, %three : i8
  %sum = arith.addi %square, %cube : i8
  %size = math.absi %y : i8
  %zeros = math.ctlz %size : i8
  return %sum, %zeros : i8, i8
}
