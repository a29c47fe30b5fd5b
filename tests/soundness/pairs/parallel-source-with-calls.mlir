// A callee need not write all that it is handed, so the source is defined.
// verdict: unknown
// flags: --timeout 3
func.func private @kernel(memref<?xi32>, index)
func.func @f(%arg0: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %dim = memref.dim %arg0, %c0 : memref<?xi32>
  scf.parallel (%arg1) = (%c0) to (%dim) step (%c1) {
    %0 = arith.muli %arg1, %c1 : index
    func.call @kernel(%arg0, %0) : (memref<?xi32>, index) -> ()
    scf.reduce 
  }
  return
}
// -----
func.func private @kernel(memref<?xi32>, index)
func.func @f(%arg0: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  %dim = memref.dim %arg0, %c0 : memref<?xi32>
  scf.parallel (%arg1) = (%c0) to (%dim) step (%c1) {
    %0 = arith.muli %arg1, %c2 : index
    func.call @kernel(%arg0, %0) : (memref<?xi32>, index) -> ()
    scf.reduce 
  }
  return
}
