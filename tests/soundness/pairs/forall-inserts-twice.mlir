// Two insertions of one thread have no order.
// verdict: counterexample
func.func @f(%arg0: tensor<2xi32>) -> tensor<2xi32> {
  %c1_i32 = arith.constant 1 : i32
  %c2_i32 = arith.constant 2 : i32
  %0 = scf.forall (%arg1) in (2) shared_outs(%arg2 = %arg0) -> (tensor<2xi32>) {
    %from_elements = tensor.from_elements %c1_i32 : tensor<1xi32>
    %from_elements_0 = tensor.from_elements %c2_i32 : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %from_elements into %arg2[%arg1] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %0 : tensor<2xi32>
}
// -----
func.func @f(%arg0: tensor<2xi32>) -> tensor<2xi32> {
  %c1_i32 = arith.constant 1 : i32
  %c2_i32 = arith.constant 2 : i32
  %0 = scf.forall (%arg1) in (2) shared_outs(%arg2 = %arg0) -> (tensor<2xi32>) {
    %from_elements = tensor.from_elements %c1_i32 : tensor<1xi32>
    %from_elements_0 = tensor.from_elements %c2_i32 : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %from_elements_0 into %arg2[%arg1] [1] [1] : tensor<1xi32> into tensor<2xi32>
      tensor.parallel_insert_slice %from_elements into %arg2[%arg1] [1] [1] : tensor<1xi32> into tensor<2xi32>
    }
  }
  return %0 : tensor<2xi32>
}
