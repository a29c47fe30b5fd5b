// The body stands under the test, and the counter is poison after it.
// verdict: proved
func.func @f(%arg0: memref<?xi32>, %arg1: index, %arg2: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  scf.for %arg3 = %c0 to %arg1 step %c1 {
    memref.store %arg2, %arg0[%arg3] : memref<?xi32>
  }
  return
}
// -----
func.func @f(%arg0: memref<?xi32>, %arg1: index, %arg2: i32) {
  %0 = ub.poison : index
  %c1_i32 = arith.constant 1 : i32
  %c0_i32 = arith.constant 0 : i32
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %1 = scf.while (%arg3 = %c0) : (index) -> index {
    %2 = arith.cmpi slt, %arg3, %arg1 : index
    %3:3 = scf.if %2 -> (index, i32, i32) {
      memref.store %arg2, %arg0[%arg3] : memref<?xi32>
      %5 = arith.addi %arg3, %c1 : index
      scf.yield %5, %c0_i32, %c1_i32 : index, i32, i32
    } else {
      scf.yield %0, %c1_i32, %c0_i32 : index, i32, i32
    }
    %4 = arith.trunci %3#2 : i32 to i1
    scf.condition(%4) %3#0 : index
  } do {
  ^bb0(%arg3: index):
    scf.yield %arg3 : index
  }
  return
}
