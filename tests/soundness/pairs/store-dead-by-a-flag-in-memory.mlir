// The flag stays 0, so only the target writes %arg1.
// verdict: unknown
func.func @f(%arg0: memref<4xi32> {llvm.noalias}, %arg1: memref<4xi32> {llvm.noalias}, %arg2: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i32 = arith.constant 0 : i32
  %alloca = memref.alloca() : memref<4xi32>
  memref.store %c0_i32, %alloca[%c0] : memref<4xi32>
  %0 = memref.load %arg1[%c0] : memref<4xi32>
  scf.for %arg3 = %c0 to %arg2 step %c1 {
    %1 = memref.load %alloca[%c0] : memref<4xi32>
    %2 = arith.muli %1, %1 : i32
    memref.store %2, %alloca[%c0] : memref<4xi32>
    %3 = arith.cmpi ne, %1, %c0_i32 : i32
    scf.if %3 {
      memref.store %0, %arg1[%c0] : memref<4xi32>
    }
  }
  return
}
// -----
func.func @f(%arg0: memref<4xi32> {llvm.noalias}, %arg1: memref<4xi32> {llvm.noalias}, %arg2: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c0_i32 = arith.constant 0 : i32
  %alloca = memref.alloca() : memref<4xi32>
  memref.store %c0_i32, %alloca[%c0] : memref<4xi32>
  %0 = memref.load %arg1[%c0] : memref<4xi32>
  scf.for %arg3 = %c0 to %arg2 step %c1 {
    %1 = memref.load %alloca[%c0] : memref<4xi32>
    %2 = arith.muli %1, %1 : i32
    memref.store %2, %alloca[%c0] : memref<4xi32>
    %3 = arith.cmpi ne, %1, %c0_i32 : i32
    %4 = memref.load %arg1[%c0] : memref<4xi32>
    %5 = arith.select %3, %0, %4 : i32
    memref.store %5, %arg1[%c0] : memref<4xi32>
  }
  return
}
