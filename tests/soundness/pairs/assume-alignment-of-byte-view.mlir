// verdict: counterexample
func.func @f(%a: memref<8xi8> {llvm.align = 8 : i64}) {
  %c1 = arith.constant 1 : index
  %v = memref.view %a[%c1][] : memref<8xi8> to memref<4xi8>
  return }
// -----
func.func @f(%a: memref<8xi8> {llvm.align = 8 : i64}) {
  %c1 = arith.constant 1 : index
  %v = memref.view %a[%c1][] : memref<8xi8> to memref<4xi8>
  %b = memref.assume_alignment %v, 8 : memref<4xi8>
  return }
