func.func @kernel(%a: tensor<1xi8>, %b: tensor<1xi8>, %o: tensor<2xi8>) -> (tensor<?xi8>, tensor<?xi8>) {
  %d = tensor.cast %o : tensor<2xi8> to tensor<?xi8>
  %r:2 = scf.forall (%i) in (2) shared_outs(%p = %d, %q = %d) -> (tensor<?xi8>, tensor<?xi8>) {
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %a into %q[%i] [1] [1] : tensor<1xi8> into tensor<?xi8>
      tensor.parallel_insert_slice %b into %p[%i] [1] [1] : tensor<1xi8> into tensor<?xi8>
    }
  }
  return %r#0, %r#1 : tensor<?xi8>, tensor<?xi8>
}
