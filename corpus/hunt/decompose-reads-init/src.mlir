func.func @kernel(%x: tensor<1xi8>, %o: tensor<1xi8>) -> tensor<1xi8> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%x : tensor<1xi8>) outs(%o : tensor<1xi8>) {
  ^bb0(%a: i8, %b: i8):
    %s = arith.addi %a, %b : i8
    %p = arith.muli %s, %b : i8
    linalg.yield %p : i8
  } -> tensor<1xi8>
  return %r : tensor<1xi8>
}
