// A slice that is only narrowed is no race, so the source is defined.
// verdict: counterexample
func.func @f(%arg0: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c1_i32 = arith.constant 1 : i32
  %dim = tensor.dim %arg0, %c0 : tensor<?xi32>
  %0 = scf.forall (%arg1) in (%dim) shared_outs(%arg2 = %arg0) -> (tensor<?xi32>) {
    %extracted_slice = tensor.extract_slice %arg2[0] [%dim] [1] : tensor<?xi32> to tensor<?xi32>
    %extracted_slice_0 = tensor.extract_slice %extracted_slice[%arg1] [1] [1] : tensor<?xi32> to tensor<1xi32>
    %extracted = tensor.extract %extracted_slice_0[%c0] : tensor<1xi32>
    %1 = arith.index_cast %arg1 : index to i32
    %2 = arith.muli %1, %c1_i32 : i32
    %3 = arith.addi %extracted, %2 : i32
    %from_elements = tensor.from_elements %3 : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %from_elements into %arg2[%arg1] [1] [1] : tensor<1xi32> into tensor<?xi32>
    }
  }
  return %0 : tensor<?xi32>
}
// -----
func.func @f(%arg0: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c2_i32 = arith.constant 2 : i32
  %dim = tensor.dim %arg0, %c0 : tensor<?xi32>
  %0 = scf.forall (%arg1) in (%dim) shared_outs(%arg2 = %arg0) -> (tensor<?xi32>) {
    %extracted_slice = tensor.extract_slice %arg0[0] [%dim] [1] : tensor<?xi32> to tensor<?xi32>
    %extracted_slice_0 = tensor.extract_slice %extracted_slice[%arg1] [1] [1] : tensor<?xi32> to tensor<1xi32>
    %extracted = tensor.extract %extracted_slice_0[%c0] : tensor<1xi32>
    %1 = arith.index_cast %arg1 : index to i32
    %2 = arith.muli %1, %c2_i32 : i32
    %3 = arith.addi %extracted, %2 : i32
    %from_elements = tensor.from_elements %3 : tensor<1xi32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %from_elements into %arg2[%arg1] [1] [1] : tensor<1xi32> into tensor<?xi32>
    }
  }
  return %0 : tensor<?xi32>
}
