// No trip reaches the store, so the argument may be constant.
// verdict: unknown
func.func @f(%arg0: memref<4xi32>, %arg1: i32) {
  %c0 = arith.constant 0 : index
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %c3_i32 = arith.constant 3 : i32
  %0 = memref.load %arg0[%c0] : memref<4xi32>
  %1 = scf.while (%arg2 = %arg1, %arg3 = %c0_i32) : (i32, i32) -> i32 {
    %2 = arith.cmpi ugt, %arg2, %c1_i32 : i32
    %3 = arith.cmpi ne, %arg3, %c0_i32 : i32
    scf.if %3 {
      memref.store %c1_i32, %arg0[%c0] : memref<4xi32>
    }
    scf.condition(%2) %arg2 : i32
  } do {
  ^bb0(%arg2: i32):
    %2 = arith.cmpi slt, %c0_i32, %c0_i32 : i32
    scf.if %2 {
      memref.store %c1_i32, %arg0[%c0] : memref<4xi32>
    }
    %3 = arith.divui %arg2, %c3_i32 : i32
    scf.yield %3, %c0_i32 : i32, i32
  }
  return
}
// -----
func.func @f(%arg0: memref<4xi32>, %arg1: i32) {
  %c0 = arith.constant 0 : index
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %c3_i32 = arith.constant 3 : i32
  %0 = memref.load %arg0[%c0] : memref<4xi32>
  %1 = scf.while (%arg2 = %arg1, %arg3 = %c0_i32) : (i32, i32) -> i32 {
    %3 = arith.cmpi ugt, %arg2, %c1_i32 : i32
    %4 = arith.cmpi ne, %arg3, %c0_i32 : i32
    scf.if %4 {
      memref.store %c1_i32, %arg0[%c0] : memref<4xi32>
    }
    scf.condition(%3) %arg2 : i32
  } do {
  ^bb0(%arg2: i32):
    %3 = arith.cmpi slt, %c0_i32, %c0_i32 : i32
    scf.if %3 {
      memref.store %c1_i32, %arg0[%c0] : memref<4xi32>
    }
    %4 = arith.divui %arg2, %c3_i32 : i32
    scf.yield %4, %c0_i32 : i32, i32
  }
  %2 = memref.load %arg0[%c0] : memref<4xi32>
  memref.store %2, %arg0[%c0] : memref<4xi32>
  return
}
