// verdict: vacuous
func.func @f(%a: memref<2xi32, strided<[0]>>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  memref.store %i1, %a[%c0] : memref<2xi32, strided<[0]>>
  memref.store %i2, %a[%c1] : memref<2xi32, strided<[0]>>
  %v = memref.load %a[%c0] : memref<2xi32, strided<[0]>>
  return %v : i32 }
// -----
func.func @f(%a: memref<2xi32, strided<[0]>>) -> i32 {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %i2 = arith.constant 2 : i32
  memref.store %i1, %a[%c0] : memref<2xi32, strided<[0]>>
  memref.store %i2, %a[%c1] : memref<2xi32, strided<[0]>>
  %v = memref.load %a[%c0] : memref<2xi32, strided<[0]>>
  return %i1 : i32 }
