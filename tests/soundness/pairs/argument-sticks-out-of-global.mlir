// An argument that overlaps a global lies inside it.
// verdict: proved
memref.global @public : memref<2xi2> = dense<0>
func.func private @send(memref<2xi2>) -> ()
func.func @f(%x: i2, %a: memref<2xi2>) -> (i2) {
  %0 = arith.constant 1 : index
  %1 = memref.load %a[%0] : memref<2xi2>
  %2 = memref.get_global @public : memref<2xi2>
  %3 = arith.constant 0 : index
  memref.store %x, %2[%3] : memref<2xi2>
  memref.store %1, %a[%0] : memref<2xi2>
  func.call @send(%2) : (memref<2xi2>) -> ()
  return %1 : i2
}
// -----
memref.global @public : memref<2xi2> = dense<0>
func.func private @send(memref<2xi2>) -> ()
func.func @f(%x: i2, %a: memref<2xi2>) -> (i2) {
  %0 = arith.constant 1 : index
  %1 = memref.load %a[%0] : memref<2xi2>
  %2 = memref.get_global @public : memref<2xi2>
  %3 = arith.constant 0 : index
  memref.store %x, %2[%3] : memref<2xi2>
  func.call @send(%2) : (memref<2xi2>) -> ()
  return %1 : i2
}
