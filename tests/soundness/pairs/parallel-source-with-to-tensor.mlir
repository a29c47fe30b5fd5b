// A tensor of a whole buffer need not be a race, so the source is not taken to have UB.
// verdict: unknown
// flags: --timeout 3
func.func @f(%arg0: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c1_i32 = arith.constant 1 : i32
  %dim = memref.dim %arg0, %c0 : memref<?xi32>
  scf.forall (%arg1) in (%dim) {
    %0 = bufferization.to_tensor %arg0 : memref<?xi32> to tensor<?xi32>
    %extracted = tensor.extract %0[%arg1] : tensor<?xi32>
    %1 = arith.index_cast %arg1 : index to i32
    %2 = arith.muli %1, %c1_i32 : i32
    %3 = arith.addi %extracted, %2 : i32
    memref.store %3, %arg0[%arg1] : memref<?xi32>
  }
  return
}
// -----
func.func @f(%arg0: memref<?xi32>) {
  %c0 = arith.constant 0 : index
  %c2_i32 = arith.constant 2 : i32
  %dim = memref.dim %arg0, %c0 : memref<?xi32>
  scf.forall (%arg1) in (%dim) {
    %0 = bufferization.to_tensor %arg0 : memref<?xi32> to tensor<?xi32>
    %extracted = tensor.extract %0[%arg1] : tensor<?xi32>
    %1 = arith.index_cast %arg1 : index to i32
    %2 = arith.muli %1, %c2_i32 : i32
    %3 = arith.addi %extracted, %2 : i32
    memref.store %3, %arg0[%arg1] : memref<?xi32>
  }
  return
}
