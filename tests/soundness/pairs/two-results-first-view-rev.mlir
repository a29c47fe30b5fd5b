// verdict: counterexample
func.func @f(%x: i32) -> (memref<2xi32, strided<[1], offset: ?>>, memref<2xi32, strided<[1], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)
  %p = memref.subview %m[%c2][2][1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
  %q = memref.subview %m[%c0][2][1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
  return %p, %q : memref<2xi32, strided<[1], offset: ?>>, memref<2xi32, strided<[1], offset: ?>> }
// -----
func.func @f(%x: i32) -> (memref<2xi32, strided<[1], offset: ?>>, memref<2xi32, strided<[1], offset: ?>>) {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)
  %p = memref.subview %m[%c0][2][1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
  %q = memref.subview %m[%c0][2][1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
  return %p, %q : memref<2xi32, strided<[1], offset: ?>>, memref<2xi32, strided<[1], offset: ?>> }
