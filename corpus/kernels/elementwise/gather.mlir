// An embedding lookup: out[i, j] = table[rows[i], j].
func.func @gather(
    %table: tensor<5x3xf32>, %rows: tensor<4xi32>, %out: tensor<4x3xf32>
) -> tensor<4x3xf32> {
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%rows : tensor<4xi32>) outs(%out : tensor<4x3xf32>) attrs = {root} {
  ^bb0(%wanted: i32, %old: f32):
    %row = arith.index_cast %wanted : i32 to index
    %j = linalg.index 1 : index
    %v = tensor.extract %table[%row, %j] : tensor<5x3xf32>
    linalg.yield %v : f32
  } -> tensor<4x3xf32>
  return %r : tensor<4x3xf32>
}
