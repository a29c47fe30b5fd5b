// Calls two helpers of one type, one of them through the other.
func.func private @difference(%a: i32, %b: i32) -> i32 {
  %r = arith.subi %a, %b : i32
  return %r : i32
}
func.func private @distance(%a: i32, %b: i32) -> i32 {
  %high = arith.maxsi %a, %b : i32
  %low = arith.minsi %a, %b : i32
  %r = call @difference(%high, %low) : (i32, i32) -> i32
  return %r : i32
}
func.func @scalar_helpers(%x: i32, %y: i32, %z: i32) -> (i32, i32) {
  %three = arith.constant 3 : i32
  %near = call @distance(%x, %y) : (i32, i32) -> i32
  %far = call @distance(%near, %z) : (i32, i32) -> i32
  %less = call @difference(%z, %three) : (i32, i32) -> i32
  return %far, %less : i32, i32
}
