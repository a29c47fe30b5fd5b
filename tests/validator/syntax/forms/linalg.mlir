#rows = affine_map<(m, n, k) -> (m, k)>
#columns = affine_map<(m, n, k) -> (n, k)>
#result = affine_map<(m, n, k) -> (m, n)>
!bytes = tensor<4x4xi8>
!words = tensor<4x4xi32>
func.func @linalg(%a: !bytes, %c: !words, %v: tensor<4xi32>, %m: memref<4xi32>, %p: tensor<2x2x2x?xi32>, %x: i32, %n: index, %b: tensor<4x4xi1>) {
  %0 = linalg.matmul indexing_maps = [#rows, #columns, #result] {cast = #linalg.type_fn<cast_unsigned>} ins(%a, %a : !bytes, !bytes) outs(%c : !words) -> !words
  %1 = linalg.contract indexing_maps = [#rows, #columns, #result] ins(%a, %a : !bytes, !bytes) outs(%c : !words) {cast = #linalg.type_fn<cast_unsigned>} -> !words
  %2 = linalg.copy {cast = #linalg.type_fn<cast_unsigned>} ins(%a : !bytes) outs(%c : !words) -> !words
  %3 = linalg.elementwise kind=#linalg.elementwise_kind<min_unsigned> ins(%c, %c : !words, !words) outs(%c : !words) -> !words
  %4 = linalg.elementwise kind=#linalg.elementwise_kind<sub> indexing_maps = [affine_map<(i, j) -> (j)>, affine_map<(i, j) -> (j, i)>, affine_map<(i, j) -> (i, j)>] ins(%v, %c : tensor<4xi32>, !words) outs(%c : !words) -> !words
  %5 = linalg.map { arith.subi {overflowFlags = #arith.overflow<nsw>} } ins(%c, %0 : !words, !words) outs(%c : !words)
  %6 = linalg.map ins(%c : !words) outs(%c : !words) (%in: i32, %out: i32) {
    linalg.yield %in : i32
  }
  %7 = linalg.reduce { arith.subi } ins(%c : !words) outs(%v : tensor<4xi32>) dimensions = [1]
  %8:2 = linalg.reduce ins(%c, %c : !words, !words) outs(%v, %v : tensor<4xi32>, tensor<4xi32>) dimensions = [0] {test.note}
    (%i: i32, %j: i32, %k: i32, %l: i32) {
      linalg.yield %j, %k : i32, i32
    }
  %9 = linalg.broadcast ins(%v : tensor<4xi32>) outs(%c : !words) dimensions = [0]
  linalg.generic {indexing_maps = [affine_map<(i) -> (3 - i)>, affine_map<(i) -> (-i + 3)>, affine_map<(i) -> (i)>], iterator_types = ["parallel"], doc = "x"}
      ins(%m, %m : memref<4xi32>, memref<4xi32>) outs(%m : memref<4xi32>) attrs = {test.note} {
  ^bb0(%i: i32, %j: i32, %o: i32):
    %k = linalg.index 0 : index
    linalg.yield %i : i32
  }
  %10 = linalg.pack %c padding_value(%x : i32) outer_dims_perm = [1, 0] inner_dims_pos = [0, 1] inner_tiles = [2, %n] into %p : !words -> tensor<2x2x2x?xi32>
  %11 = linalg.unpack %p inner_dims_pos = [0, 1] inner_tiles = [2, %n] into %c : tensor<2x2x2x?xi32> -> !words
  %12 = linalg.select ins(%b, %c, %c : tensor<4x4xi1>, !words, !words) outs(%c : !words) -> !words
  return
}
