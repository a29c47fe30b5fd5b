// The loop that became parallel loads its output.
// verdict: counterexample
func.func @f(%arg0: memref<4xi32>, %arg1: memref<i32>) {
  %c1_i32 = arith.constant 1 : i32
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["reduction"]} ins(%arg0 : memref<4xi32>) outs(%arg1 : memref<i32>) {
  ^bb0(%in: i32, %out: i32):
    %0 = memref.load %arg1[] : memref<i32>
    %1 = arith.addi %0, %c1_i32 : i32
    linalg.yield %1 : i32
  }
  return
}
// -----
func.func @f(%arg0: memref<4xi32>, %arg1: memref<i32>) {
  %c1_i32 = arith.constant 1 : i32
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>, affine_map<(d0) -> ()>], iterator_types = ["parallel"]} ins(%arg0 : memref<4xi32>) outs(%arg1 : memref<i32>) {
  ^bb0(%in: i32, %out: i32):
    %0 = memref.load %arg1[] : memref<i32>
    %1 = arith.addi %0, %c1_i32 : i32
    linalg.yield %1 : i32
  }
  return
}
