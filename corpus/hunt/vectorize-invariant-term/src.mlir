func.func @kernel(%a: tensor<2xi8>, %o: tensor<i8>) -> tensor<i8> {
  %c1_i8 = arith.constant 1 : i8
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> ()>], iterator_types = ["reduction"]} ins(%a : tensor<2xi8>) outs(%o : tensor<i8>) {
  ^bb0(%x: i8, %z: i8):
    %s = arith.addi %z, %c1_i8 : i8
    linalg.yield %s : i8
  } -> tensor<i8>
  return %r : tensor<i8>
}
