// A transfer needs its tag buffer.
// verdict: counterexample
func.func @f(%arg0: memref<4xi32>, %arg1: memref<4xi32, 1>) {
  memref.copy %arg0, %arg1 : memref<4xi32> to memref<4xi32, 1>
  return
}
// -----
func.func @f(%arg0: memref<4xi32>, %arg1: memref<4xi32, 1>) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %alloc = memref.alloc() : memref<1xi32>
  memref.dealloc %alloc : memref<1xi32>
  memref.dma_start %arg0[%c0], %arg1[%c0], %c4, %alloc[%c0] : memref<4xi32>, memref<4xi32, 1>, memref<1xi32>
  memref.dma_wait %alloc[%c0], %c4 : memref<1xi32>
  return
}
