// Seen in mlir-opt 22.1.8: Coalescing merges the outer and inner iter_args although the inner body
// also reads the outer one.
func.func @f(%seed: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %r = scf.for %i = %c0 to %c2 step %c1 iter_args(%row = %seed) -> (i32) {
    %inner = scf.for %j = %c0 to %c3 step %c1 iter_args(%cur = %row) -> (i32) {
      %next = arith.muli %cur, %row : i32
      scf.yield %next : i32
    }
    scf.yield %inner : i32
  }
  return %r : i32
}
