// The counter is stepped before it is tested.
// verdict: proved
func.func @f(%arg0: memref<?xi32>, %arg1: index, %arg2: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = scf.while (%arg3 = %c0) : (index) -> index {
    %1 = arith.cmpi slt, %arg3, %arg1 : index
    scf.condition(%1) %arg3 : index
  } do {
  ^bb0(%arg3: index):
    %1 = arith.addi %arg3, %c1 : index
    memref.store %arg2, %arg0[%arg3] : memref<?xi32>
    scf.yield %1 : index
  }
  return
}
// -----
func.func @f(%arg0: memref<?xi32>, %arg1: index, %arg2: i32) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %0 = arith.cmpi sgt, %arg1, %c0 : index
  %1 = scf.if %0 -> (index) {
    %2 = scf.while (%arg3 = %c0) : (index) -> index {
      %3 = arith.addi %arg3, %c1 : index
      memref.store %arg2, %arg0[%arg3] : memref<?xi32>
      %4 = arith.cmpi slt, %3, %arg1 : index
      scf.condition(%4) %3 : index
    } do {
    ^bb0(%arg3: index):
      scf.yield %arg3 : index
    }
    scf.yield %2 : index
  } else {
    scf.yield %c0 : index
  }
  return
}
