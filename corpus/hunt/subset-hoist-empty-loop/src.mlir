func.func @kernel(%t: tensor<?xi8>, %n: index) -> tensor<?xi8> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%a = %t) -> tensor<?xi8> {
    %s = tensor.extract_slice %a[0] [1] [1] : tensor<?xi8> to tensor<1xi8>
    %w = arith.addi %s, %s : tensor<1xi8>
    %b = tensor.insert_slice %w into %a[0] [1] [1] : tensor<1xi8> into tensor<?xi8>
    scf.yield %b : tensor<?xi8>
  }
  return %r : tensor<?xi8>
}
