// verdict: unknown
func.func @f(%x: i32) -> memref<2xi32, strided<[?], offset: ?>> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)
  %p = memref.subview %m[%c0][2][%c1] : memref<4xi32> to memref<2xi32, strided<[?], offset: ?>>
  return %p : memref<2xi32, strided<[?], offset: ?>> }
// -----
func.func @f(%x: i32) -> memref<2xi32, strided<[?], offset: ?>> {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() : memref<4xi32>
  linalg.fill ins(%x : i32) outs(%m : memref<4xi32>)
  %p = memref.subview %m[%c0][2][%c0] : memref<4xi32> to memref<2xi32, strided<[?], offset: ?>>
  return %p : memref<2xi32, strided<[?], offset: ?>> }
