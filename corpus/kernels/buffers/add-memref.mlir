// A sum of two buffers.
func.func @add_memref(%a: memref<4x6xf32>, %b: memref<4x6xf32>, %out: memref<4x6xf32>) {
  linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : memref<4x6xf32>, memref<4x6xf32>) outs(%out : memref<4x6xf32>) attrs = {root} {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %v = arith.addf %x, %y : f32
    linalg.yield %v : f32
  }
  return
}
