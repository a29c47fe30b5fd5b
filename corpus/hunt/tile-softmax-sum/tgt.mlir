module {
  func.func @kernel(%arg0: tensor<2xf32>, %arg1: tensor<2xf32>) -> tensor<2xf32> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %c1_0 = arith.constant 1 : index
    %0 = scf.for %arg2 = %c0 to %c2 step %c1_0 iter_args(%arg3 = %arg1) -> (tensor<2xf32>) {
      %extracted_slice = tensor.extract_slice %arg0[%arg2] [1] [1] : tensor<2xf32> to tensor<1xf32>
      %extracted_slice_1 = tensor.extract_slice %arg3[%arg2] [1] [1] : tensor<2xf32> to tensor<1xf32>
      %1 = linalg.softmax dimension(0) ins(%extracted_slice : tensor<1xf32>) outs(%extracted_slice_1 : tensor<1xf32>) -> tensor<1xf32>
      %inserted_slice = tensor.insert_slice %1 into %arg3[%arg2] [1] [1] : tensor<1xf32> into tensor<2xf32>
      scf.yield %inserted_slice : tensor<2xf32>
    }
    return %0 : tensor<2xf32>
  }
}
