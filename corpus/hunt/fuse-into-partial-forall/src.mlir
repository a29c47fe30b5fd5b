func.func @kernel(%o: tensor<3xi8>) -> tensor<3xi8> {
  %c1_i8 = arith.constant 1 : i8
  %f = linalg.fill ins(%c1_i8 : i8) outs(%o : tensor<3xi8>) -> tensor<3xi8>
  %r = scf.forall (%i) in (2) shared_outs(%p = %f) -> (tensor<3xi8>) {
    %s = tensor.extract_slice %p[%i] [1] [1] : tensor<3xi8> to tensor<1xi8>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %s into %p[%i] [1] [1] : tensor<1xi8> into tensor<3xi8>
    }
  }
  return %r : tensor<3xi8>
}
