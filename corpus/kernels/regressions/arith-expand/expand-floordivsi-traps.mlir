// Seen in mlir-opt 16.0.6: Arith-expand of floordivsi evaluates INT_MIN / -1 on an unselected path
// for a well-defined input.
func.func @f(%x: i32, %y: i32) -> i32 {
  %r = arith.floordivsi %x, %y : i32
  return %r : i32
}
