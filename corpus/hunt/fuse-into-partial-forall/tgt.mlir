module {
  func.func @kernel(%arg0: tensor<3xi8>) -> tensor<3xi8> {
    %c1_i8 = arith.constant 1 : i8
    %0 = linalg.fill ins(%c1_i8 : i8) outs(%arg0 : tensor<3xi8>) -> tensor<3xi8>
    %1 = scf.forall (%arg1) in (2) shared_outs(%arg2 = %arg0) -> (tensor<3xi8>) {
      %extracted_slice = tensor.extract_slice %arg2[%arg1] [1] [1] : tensor<3xi8> to tensor<1xi8>
      %2 = linalg.fill ins(%c1_i8 : i8) outs(%extracted_slice : tensor<1xi8>) -> tensor<1xi8>
      scf.forall.in_parallel {
        tensor.parallel_insert_slice %2 into %arg2[%arg1] [1] [1] : tensor<1xi8> into tensor<3xi8>
      }
    }
    return %1 : tensor<3xi8>
  }
}
