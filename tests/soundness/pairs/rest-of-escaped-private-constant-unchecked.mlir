// verdict: unknown
memref.global "private" constant @g : memref<4xi32> = dense<[1, 2, 3, 4]>
func.func private @ext(memref<2xi32, strided<[1], offset: ?>>)
func.func @f() {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @g : memref<4xi32>
  %s = memref.subview %g[%c0][2][1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
  func.call @ext(%s) : (memref<2xi32, strided<[1], offset: ?>>) -> ()
  return }
// -----
memref.global "private" constant @g : memref<4xi32> = dense<[1, 2, 3, 5]>
func.func private @ext(memref<2xi32, strided<[1], offset: ?>>)
func.func @f() {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @g : memref<4xi32>
  %s = memref.subview %g[%c0][2][1] : memref<4xi32> to memref<2xi32, strided<[1], offset: ?>>
  func.call @ext(%s) : (memref<2xi32, strided<[1], offset: ?>>) -> ()
  return }
