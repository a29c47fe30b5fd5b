// Masks the upper triangle, so each tile must know where it is.
func.func @causal_mask_odd(%scores: tensor<5x5xf32>, %out: tensor<5x5xf32>) -> tensor<5x5xf32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%scores : tensor<5x5xf32>) outs(%out : tensor<5x5xf32>) attrs = {root} {
  ^bb0(%x: f32, %old: f32):
    %lowest = arith.constant 0xFF800000 : f32
    %i = linalg.index 0 : index
    %j = linalg.index 1 : index
    %seen = arith.cmpi ule, %j, %i : index
    %v = arith.select %seen, %x, %lowest : f32
    linalg.yield %v : f32
  } -> tensor<5x5xf32>
  return %r : tensor<5x5xf32>
}
