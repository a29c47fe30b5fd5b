// A sum of two buffers.
func.func @add_memref_dyn(%a: memref<?x?xf32>, %b: memref<?x?xf32>, %out: memref<?x?xf32>) {
  linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : memref<?x?xf32>, memref<?x?xf32>) outs(%out : memref<?x?xf32>) attrs = {root} {
  ^bb0(%x: f32, %y: f32, %old: f32):
    %v = arith.addf %x, %y : f32
    linalg.yield %v : f32
  }
  return
}
