// verdict: counterexample
memref.global "private" @g : memref<4xi32> = dense<0>
func.func private @w(memref<1xi32, strided<[1]>>)
func.func @f() {
  %g = memref.get_global @g : memref<4xi32>
  %s = memref.subview %g[0][1][1] : memref<4xi32> to memref<1xi32, strided<[1]>>
  func.call @w(%s) : (memref<1xi32, strided<[1]>>) -> ()
  return
}
// -----
memref.global "private" @g : memref<1xi32> = dense<0>
func.func private @w(memref<1xi32, strided<[1]>>)
func.func @f() {
  %g = memref.get_global @g : memref<1xi32>
  %s = memref.cast %g : memref<1xi32> to memref<1xi32, strided<[1]>>
  func.call @w(%s) : (memref<1xi32, strided<[1]>>) -> ()
  return
}
