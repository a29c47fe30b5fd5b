// An element that is picked by its own value is not free to be anything.
// verdict: unknown
func.func @f(%arg0: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c0_i32 = arith.constant 0 : i32
  %dim = tensor.dim %arg0, %c0 : tensor<?xi32>
  %0 = tensor.empty(%dim) : tensor<?xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%0 : tensor<?xi32>) {
  ^bb0(%out: i32):
    %2 = arith.cmpi sgt, %out, %c0_i32 : i32
    %3 = arith.select %2, %out, %c0_i32 : i32
    linalg.yield %3 : i32
  } -> tensor<?xi32>
  return %1 : tensor<?xi32>
}
// -----
func.func @f(%arg0: tensor<?xi32>) -> tensor<?xi32> {
  %c0 = arith.constant 0 : index
  %c0_i32 = arith.constant 0 : i32
  %c-7_i32 = arith.constant -7 : i32
  %dim = tensor.dim %arg0, %c0 : tensor<?xi32>
  %0 = tensor.empty(%dim) : tensor<?xi32>
  %1 = linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%0 : tensor<?xi32>) {
  ^bb0(%out: i32):
    %2 = arith.cmpi sgt, %out, %c0_i32 : i32
    %3 = arith.select %2, %c-7_i32, %c0_i32 : i32
    linalg.yield %3 : i32
  } -> tensor<?xi32>
  return %1 : tensor<?xi32>
}
