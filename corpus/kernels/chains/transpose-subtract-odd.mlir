// A transpose that feeds an elementwise op.
func.func @transpose_subtract_odd(
    %a: tensor<5x3xi32>, %b: tensor<3x5xi32>, %out: tensor<3x5xi32>
) -> tensor<3x5xi32> {
  %turned = linalg.transpose ins(%a : tensor<5x3xi32>) outs(%out : tensor<3x5xi32>)
      permutation = [1, 0]
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%turned, %b : tensor<3x5xi32>, tensor<3x5xi32>) outs(%out : tensor<3x5xi32>) attrs = {root} {
  ^bb0(%x: i32, %y: i32, %old: i32):
    %v = arith.subi %x, %y : i32
    linalg.yield %v : i32
  } -> tensor<3x5xi32>
  return %r : tensor<3x5xi32>
}
