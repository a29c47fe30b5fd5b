// The store rules out a counter that wraps.
// verdict: proved
func.func @f(%arg0: memref<?xi64>, %arg1: index) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c0_i64 = arith.constant 0 : i64
  %0 = scf.while (%arg2 = %c0) : (index) -> index {
    %1 = arith.cmpi slt, %arg2, %arg1 : index
    scf.condition(%1) %arg2 : index
  } do {
  ^bb0(%arg2: index):
    memref.store %c0_i64, %arg0[%arg2] : memref<?xi64>
    %1 = arith.addi %arg2, %c3 : index
    scf.yield %1 : index
  }
  return
}
// -----
func.func @f(%arg0: memref<?xi64>, %arg1: index) {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %c0_i64 = arith.constant 0 : i64
  cf.br ^bb1(%c0 : index)
^bb1(%0: index):  // 2 preds: ^bb0, ^bb2
  %1 = arith.cmpi slt, %0, %arg1 : index
  cf.cond_br %1, ^bb2(%0 : index), ^bb3
^bb2(%2: index):  // pred: ^bb1
  memref.store %c0_i64, %arg0[%2] : memref<?xi64>
  %3 = arith.addi %2, %c3 : index
  cf.br ^bb1(%3 : index)
^bb3:  // pred: ^bb1
  return
}
