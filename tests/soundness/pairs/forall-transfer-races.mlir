// A transfer from the shared output races with the other thread's insertion.
// verdict: counterexample
func.func @f(%arg0: tensor<2xi32>) -> tensor<2xi32> {
  %c1 = arith.constant 1 : index
  %0 = scf.forall (%arg1) in (2) shared_outs(%arg2 = %arg0) -> (tensor<2xi32>) {
    %1 = arith.subi %c1, %arg1 : index
    %extracted = tensor.extract %arg0[%1] : tensor<2xi32>
    %from_elements = tensor.from_elements %extracted : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %from_elements into %arg2[%arg1] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %0 : tensor<2xi32>
}
// -----
func.func @f(%arg0: tensor<2xi32>) -> tensor<2xi32> {
  %c1 = arith.constant 1 : index
  %c0_i32 = arith.constant 0 : i32
  %0 = scf.forall (%arg1) in (2) shared_outs(%arg2 = %arg0) -> (tensor<2xi32>) {
    %1 = arith.subi %c1, %arg1 : index
    %2 = vector.transfer_read %arg2[%1], %c0_i32 : tensor<2xi32>, vector<1xi32>
    %3 = vector.extract %2[0] : i32 from vector<1xi32>
    %from_elements = tensor.from_elements %3 : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %from_elements into %arg2[%arg1] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %0 : tensor<2xi32>
}
