// Under a stride of 0, the source adds to one element twice.
// verdict: counterexample
// flags: --order sequential
func.func @f(%arg0: memref<4xi32>, %arg1: index) {
  %c1_i32 = arith.constant 1 : i32
  %subview = memref.subview %arg0[0] [2] [%arg1] : memref<4xi32> to memref<2xi32, strided<[?]>>
  linalg.generic {indexing_maps = [affine_map<(d0) -> (d0)>], iterator_types = ["parallel"]} outs(%subview : memref<2xi32, strided<[?]>>) {
  ^bb0(%out: i32):
    %0 = arith.addi %out, %c1_i32 : i32
    linalg.yield %0 : i32
  }
  return
}
// -----
func.func @f(%arg0: memref<4xi32>, %arg1: index) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c1_i32 = arith.constant 1 : i32
  %subview = memref.subview %arg0[0] [2] [%arg1] : memref<4xi32> to memref<2xi32, strided<[?]>>
  %0 = memref.load %subview[%c0] : memref<2xi32, strided<[?]>>
  %1 = memref.load %subview[%c1] : memref<2xi32, strided<[?]>>
  %2 = arith.addi %0, %c1_i32 : i32
  %3 = arith.addi %1, %c1_i32 : i32
  memref.store %2, %subview[%c0] : memref<2xi32, strided<[?]>>
  memref.store %3, %subview[%c1] : memref<2xi32, strided<[?]>>
  return
}
