// RUN: mlir-opt-22 --transform-preload-library=transform-library-paths=%S/schedule.mlir --transform-interpreter %s -o %t
// RUN: mlir-validate pair %s %t

// transform.structured.tile_reduction_using_for makes a defined value poison.
func.func @reduce(%init: tensor<i8>, %input: tensor<3xi8>) -> tensor<i8> {
  %r = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%input : tensor<3xi8>) outs(%init : tensor<i8>) {
  ^bb0(%x: i8, %acc: i8):
    %next = arith.addi %acc, %x overflow<nsw> : i8
    linalg.yield %next : i8
  } -> tensor<i8>
  return %r : tensor<i8>
}
