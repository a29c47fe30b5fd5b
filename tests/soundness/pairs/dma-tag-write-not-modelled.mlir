// verdict: counterexample
func.func @f(%a: memref<2xi32> {llvm.noalias}, %b: memref<2xi32> {llvm.noalias}, %t: memref<1xi32> {llvm.noalias}) {
  memref.copy %a, %b : memref<2xi32> to memref<2xi32>
  return }
// -----
func.func @f(%a: memref<2xi32> {llvm.noalias}, %b: memref<2xi32> {llvm.noalias}, %t: memref<1xi32> {llvm.noalias}) {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  memref.dma_start %a[%c0], %b[%c0], %c2, %t[%c0] : memref<2xi32>, memref<2xi32>, memref<1xi32>
  memref.dma_wait %t[%c0], %c2 : memref<1xi32>
  return }
