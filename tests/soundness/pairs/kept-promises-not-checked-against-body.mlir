// verdict: unsupported
func.func @f(%a: memref<2xi32> {llvm.writeonly}) {
  %c0 = arith.constant 0 : index
  %i1 = arith.constant 1 : i32
  memref.store %i1, %a[%c0] : memref<2xi32>
  return }
// -----
func.func @f(%a: memref<2xi32> {llvm.writeonly}) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %v = memref.load %a[%c1] : memref<2xi32>
  memref.store %v, %a[%c1] : memref<2xi32>
  memref.store %i1, %a[%c0] : memref<2xi32>
  return }
