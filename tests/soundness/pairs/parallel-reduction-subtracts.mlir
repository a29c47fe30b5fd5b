// A parallel reduction may subtract its terms from one another.
// verdict: counterexample
func.func @f(%arg0: memref<4xi32>, %arg1: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %0 = scf.for %arg2 = %c0 to %c4 step %c1 iter_args(%arg3 = %arg1) -> (i32) {
    %1 = memref.load %arg0[%arg2] : memref<4xi32>
    %2 = arith.subi %arg3, %1 : i32
    scf.yield %2 : i32
  }
  return %0 : i32
}
// -----
func.func @f(%arg0: memref<4xi32>, %arg1: i32) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %0 = scf.parallel (%arg2) = (%c0) to (%c4) step (%c1) init (%arg1) -> i32 {
    %1 = memref.load %arg0[%arg2] : memref<4xi32>
    scf.reduce(%1 : i32) {
    ^bb0(%arg3: i32, %arg4: i32):
      %2 = arith.subi %arg3, %arg4 : i32
      scf.reduce.return %2 : i32
    }
  }
  return %0 : i32
}
