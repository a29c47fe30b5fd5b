func.func @kernel(%a: tensor<1xi8>, %o: tensor<1xi8>) -> tensor<2xi8> {
  %c1_i8 = arith.constant 1 : i8
  %g = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"]} ins(%a : tensor<1xi8>) outs(%o : tensor<1xi8>) {
  ^bb0(%x: i8, %z: i8):
    %s = arith.addi %x, %z : i8
    linalg.yield %s : i8
  } -> tensor<1xi8>
  %p = tensor.pad %g low[0] high[1] {
  ^bb0(%i: index):
    tensor.yield %c1_i8 : i8
  } : tensor<1xi8> to tensor<2xi8>
  return %p : tensor<2xi8>
}
