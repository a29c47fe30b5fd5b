// Row sums into a buffer.
func.func @row_sum_memref(%a: memref<4x6xi32>, %init: memref<4xi32>) {
  linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : memref<4x6xi32>) outs(%init : memref<4xi32>) attrs = {root} {
  ^bb0(%x: i32, %acc: i32):
    %v = arith.addi %acc, %x : i32
    linalg.yield %v : i32
  }
  return
}
