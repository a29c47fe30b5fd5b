// Two elementwise ops in a row: a * b + c.
func.func @multiply_add_dyn(
    %a: tensor<?x?xi32>, %b: tensor<?x?xi32>, %c: tensor<?x?xi32>, %out: tensor<?x?xi32>
) -> tensor<?x?xi32> {
  %product = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%a, %b : tensor<?x?xi32>, tensor<?x?xi32>) outs(%out : tensor<?x?xi32>) {
  ^bb0(%x: i32, %y: i32, %old: i32):
    %v = arith.muli %x, %y : i32
    linalg.yield %v : i32
  } -> tensor<?x?xi32>
  %r = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]}
      ins(%product, %c : tensor<?x?xi32>, tensor<?x?xi32>) outs(%out : tensor<?x?xi32>) attrs = {root} {
  ^bb0(%x: i32, %y: i32, %old: i32):
    %v = arith.addi %x, %y : i32
    linalg.yield %v : i32
  } -> tensor<?x?xi32>
  return %r : tensor<?x?xi32>
}
