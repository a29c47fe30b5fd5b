module {
  func.func @kernel(%arg0: tensor<?xi8>, %arg1: index) -> tensor<?xi8> {
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %extracted_slice = tensor.extract_slice %arg0[0] [1] [1] : tensor<?xi8> to tensor<1xi8>
    %0:2 = scf.for %arg2 = %c0 to %arg1 step %c1 iter_args(%arg3 = %arg0, %arg4 = %extracted_slice) -> (tensor<?xi8>, tensor<1xi8>) {
      %1 = arith.addi %arg4, %arg4 : tensor<1xi8>
      scf.yield %arg3, %1 : tensor<?xi8>, tensor<1xi8>
    }
    %inserted_slice = tensor.insert_slice %0#1 into %0#0[0] [1] [1] : tensor<1xi8> into tensor<?xi8>
    return %inserted_slice : tensor<?xi8>
  }
}
