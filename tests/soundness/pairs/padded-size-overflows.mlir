// The size of what the target pads may wrap.
// verdict: unknown
func.func @f(%d: tensor<?xi32>, %x: index, %v: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %low = arith.andi %x, %c1 : index
  %padded = tensor.pad %d low[%low] high[0] {
  ^bb0(%at: index):
    tensor.yield %v : i32
  } : tensor<?xi32> to tensor<?xi32>
  %r = tensor.extract %padded[%low] : tensor<?xi32>
  return %r : i32
}
// -----
func.func @f(%d: tensor<?xi32>, %x: index, %v: i32) -> i32 {
  %c1 = arith.constant 1 : index
  %low = arith.shrui %x, %c1 : index
  %padded = tensor.pad %d low[%low] high[0] {
  ^bb0(%at: index):
    tensor.yield %v : i32
  } : tensor<?xi32> to tensor<?xi32>
  %r = tensor.extract %padded[%low] : tensor<?xi32>
  return %r : i32
}
