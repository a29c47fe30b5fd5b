// verdict: counterexample
func.func private @ext(memref<0xi32, strided<[1], offset: ?>>)
func.func @f(%a: memref<4xi32>, %b: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %s = memref.subview %a[%c0][0][1] : memref<4xi32> to memref<0xi32, strided<[1], offset: ?>>
  func.call @ext(%s) : (memref<0xi32, strided<[1], offset: ?>>) -> ()
  return }
// -----
func.func private @ext(memref<0xi32, strided<[1], offset: ?>>)
func.func @f(%a: memref<4xi32>, %b: memref<4xi32>) {
  %c0 = arith.constant 0 : index
  %s = memref.subview %b[%c0][0][1] : memref<4xi32> to memref<0xi32, strided<[1], offset: ?>>
  func.call @ext(%s) : (memref<0xi32, strided<[1], offset: ?>>) -> ()
  return }
