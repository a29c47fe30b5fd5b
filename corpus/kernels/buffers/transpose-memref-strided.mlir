// A transpose out of a view with gaps between its rows.
func.func @transpose_memref_strided(
    %a: memref<5x3xi32, strided<[8, 1], offset: 2>>, %out: memref<3x5xi32>
) {
  linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (j, i)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a : memref<5x3xi32, strided<[8, 1], offset: 2>>) outs(%out : memref<3x5xi32>) attrs = {root} {
  ^bb0(%x: i32, %old: i32):
    linalg.yield %x : i32
  }
  return
}
