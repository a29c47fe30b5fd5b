// Each row's maximum and its first position.
func.func @argmax(
    %a: tensor<3x4xi32>, %values: tensor<3xi32>, %positions: tensor<3xi32>
) -> (tensor<3xi32>, tensor<3xi32>) {
  %r:2 = linalg.generic {
      indexing_maps = [affine_map<(i, j) -> (i, j)>,
                       affine_map<(i, j) -> (i)>,
                       affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]}
      ins(%a : tensor<3x4xi32>) outs(%values, %positions : tensor<3xi32>, tensor<3xi32>) attrs = {root} {
  ^bb0(%x: i32, %best: i32, %at: i32):
    %j = linalg.index 1 : index
    %here = arith.index_cast %j : index to i32
    %greater = arith.cmpi sgt, %x, %best : i32
    %equal = arith.cmpi eq, %x, %best : i32
    %earlier = arith.cmpi slt, %here, %at : i32
    %tie = arith.andi %equal, %earlier : i1
    %wins = arith.ori %greater, %tie : i1
    %value = arith.maxsi %x, %best : i32
    %position = arith.select %wins, %here, %at : i32
    linalg.yield %value, %position : i32, i32
  } -> (tensor<3xi32>, tensor<3xi32>)
  return %r#0, %r#1 : tensor<3xi32>, tensor<3xi32>
}
