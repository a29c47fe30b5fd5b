// Returns early where a division would be undefined.
func.func @guarded_division(%a: i16, %b: i16, %fallback: i16) -> i16 {
  %zero = arith.constant 0 : i16
  %is_positive = arith.cmpi sgt, %b, %zero : i16
  cf.cond_br %is_positive, ^divide, ^other
^divide:
  cf.assert %is_positive, "the divisor is positive"
  %quotient = arith.divsi %a, %b : i16
  return %quotient : i16
^other:
  %is_zero = arith.cmpi eq, %b, %zero : i16
  cf.cond_br %is_zero, ^leave(%fallback : i16), ^leave(%a : i16)
^leave(%value: i16):
  return %value : i16
}
