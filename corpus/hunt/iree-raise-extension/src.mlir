func.func @kernel(%x: tensor<1x1x1xi8>, %y: tensor<1x1x1xi32>, %o: tensor<1x1x1xi32>) -> tensor<1x1x1xi32> {
  %w = linalg.generic {indexing_maps = [affine_map<(i, j, k) -> (i, j, k)>, affine_map<(i, j, k) -> (i, j, k)>], iterator_types = ["parallel", "parallel", "parallel"]} ins(%x : tensor<1x1x1xi8>) outs(%o : tensor<1x1x1xi32>) {
  ^bb0(%a: i8, %b: i32):
    %v = arith.extsi %a : i8 to i32
    linalg.yield %v : i32
  } -> tensor<1x1x1xi32>
  %r = linalg.batch_matmul {cast = #linalg.type_fn<cast_unsigned>} ins(%w, %y : tensor<1x1x1xi32>, tensor<1x1x1xi32>) outs(%o : tensor<1x1x1xi32>) -> tensor<1x1x1xi32>
  return %r : tensor<1x1x1xi32>
}
