// The carried value stays 0, so the source never writes its argument.
// verdict: unknown
func.func @f(%arg0: memref<4xi32>, %arg1: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %0 = memref.load %arg0[%c0] : memref<4xi32>
  %1 = scf.for %arg2 = %c0 to %arg1 step %c1 iter_args(%arg3 = %c0_i32) -> (i32) {
    %2 = arith.cmpi ne, %arg3, %c0_i32 : i32
    scf.if %2 {
      memref.store %c1_i32, %arg0[%c0] : memref<4xi32>
    }
    %3 = arith.muli %arg3, %arg3 : i32
    scf.yield %3 : i32
  }
  return
}
// -----
func.func @f(%arg0: memref<4xi32>, %arg1: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i32 = arith.constant 0 : i32
  %c1_i32 = arith.constant 1 : i32
  %0 = memref.load %arg0[%c0] : memref<4xi32>
  %1 = scf.for %arg2 = %c0 to %arg1 step %c1 iter_args(%arg3 = %c0_i32) -> (i32) {
    %3 = arith.cmpi ne, %arg3, %c0_i32 : i32
    scf.if %3 {
      memref.store %c1_i32, %arg0[%c0] : memref<4xi32>
    }
    %4 = arith.muli %arg3, %arg3 : i32
    scf.yield %4 : i32
  }
  %2 = memref.load %arg0[%c0] : memref<4xi32>
  memref.store %2, %arg0[%c0] : memref<4xi32>
  return
}
