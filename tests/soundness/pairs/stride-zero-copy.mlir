// Under a stride of 0, the copy writes one element in any order.
// verdict: counterexample
func.func @f(%arg0: memref<4xi32>, %arg1: index, %arg2: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %subview = memref.subview %arg0[0] [2] [%arg1] : memref<4xi32> to memref<2xi32, strided<[?]>>
  %0 = memref.load %arg2[%c0] : memref<2xi32>
  %1 = memref.load %arg2[%c1] : memref<2xi32>
  memref.store %0, %subview[%c0] : memref<2xi32, strided<[?]>>
  memref.store %1, %subview[%c1] : memref<2xi32, strided<[?]>>
  return
}
// -----
func.func @f(%arg0: memref<4xi32>, %arg1: index, %arg2: memref<2xi32>) {
  %subview = memref.subview %arg0[0] [2] [%arg1] : memref<4xi32> to memref<2xi32, strided<[?]>>
  linalg.copy ins(%arg2 : memref<2xi32>) outs(%subview : memref<2xi32, strided<[?]>>)
  return
}
