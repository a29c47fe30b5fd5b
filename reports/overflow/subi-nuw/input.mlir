func.func @reduce(%init: tensor<i8>, %input: tensor<1xi8>) -> tensor<i8> {
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%input : tensor<1xi8>) outs(%init : tensor<i8>) {
  ^bb0(%x: i8, %acc: i8):
    %next = arith.subi %acc, %x overflow<nuw> : i8
    linalg.yield %next : i8
  } -> tensor<i8>
  return %r : tensor<i8>
}
