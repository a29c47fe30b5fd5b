module {
  func.func @kernel(%arg0: tensor<1xi8>, %arg1: tensor<1xi8>, %arg2: tensor<2xi8>) -> (tensor<?xi8>, tensor<?xi8>) {
    %0:2 = scf.forall (%arg3) in (2) shared_outs(%arg4 = %arg2, %arg5 = %arg2) -> (tensor<2xi8>, tensor<2xi8>) {
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %arg0 into %arg4[%arg3] [1] [1] : tensor<1xi8> into tensor<2xi8>
        tensor.parallel_insert_slice %arg1 into %arg5[%arg3] [1] [1] : tensor<1xi8> into tensor<2xi8>
      }
    }
    %cast = tensor.cast %0#0 : tensor<2xi8> to tensor<?xi8>
    %cast_0 = tensor.cast %0#1 : tensor<2xi8> to tensor<?xi8>
    return %cast, %cast_0 : tensor<?xi8>, tensor<?xi8>
  }
}
