func.func @atomics(%a: memref<?xi32>, %i: index, %v: i32) -> i32 {
  %old = memref.atomic_rmw maxs %v, %a[%i] : (i32, memref<?xi32>) -> i32
  %new = memref.generic_atomic_rmw %a[%i] : memref<?xi32> {
  ^bb0(%held: i32):
    %s = arith.muli %held, %old : i32
    memref.atomic_yield %s : i32
  }
  return %new : i32
}
