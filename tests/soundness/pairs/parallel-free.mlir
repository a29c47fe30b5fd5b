// One iteration frees what another reads.
// verdict: counterexample
func.func @f(%arg0: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c1_i32 = arith.constant 1 : i32
  %alloc = memref.alloc() : memref<4xi32>
  memref.store %c1_i32, %alloc[%c0] : memref<4xi32>
  scf.for %arg1 = %c0 to %c2 step %c1 {
    %0 = memref.load %alloc[%c0] : memref<4xi32>
    memref.store %0, %arg0[%arg1] : memref<4xi32>
    %1 = arith.cmpi eq, %arg1, %c1 : index
    scf.if %1 {
      memref.dealloc %alloc : memref<4xi32>
    }
  }
  return
}
// -----
func.func @f(%arg0: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %c1_i32 = arith.constant 1 : i32
  %alloc = memref.alloc() : memref<4xi32>
  memref.store %c1_i32, %alloc[%c0] : memref<4xi32>
  scf.parallel (%arg1) = (%c0) to (%c2) step (%c1) {
    %0 = memref.load %alloc[%c0] : memref<4xi32>
    memref.store %0, %arg0[%arg1] : memref<4xi32>
    %1 = arith.cmpi eq, %arg1, %c1 : index
    scf.if %1 {
      memref.dealloc %alloc : memref<4xi32>
    }
    scf.reduce 
  }
  return
}
