// A callee may write a noalias argument that it is given.
// verdict: counterexample
func.func private @send(memref<2xi1>) -> ()
func.func @f(%a: memref<2xi1> {llvm.noalias}) -> (i1) {
  %0 = arith.constant 1 : index
  %1 = memref.load %a[%0] : memref<2xi1>
  func.call @send(%a) : (memref<2xi1>) -> ()
  return %1 : i1
}
// -----
func.func private @send(memref<2xi1>) -> ()
func.func @f(%a: memref<2xi1> {llvm.noalias}) -> (i1) {
  func.call @send(%a) : (memref<2xi1>) -> ()
  %0 = arith.constant 1 : index
  %1 = memref.load %a[%0] : memref<2xi1>
  return %1 : i1
}
