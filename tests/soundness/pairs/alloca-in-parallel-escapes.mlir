// verdict: counterexample
func.func private @ext(memref<i32>)
func.func private @o()
func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  %a = memref.alloca() : memref<i32>
  scf.parallel (%i) = (%c0) to (%c1) step (%c1) { 
  memref.store %i1, %a[] : memref<i32>
  func.call @ext(%a) : (memref<i32>) -> () }
  func.call @o() : () -> ()
  return }
// -----
func.func private @ext(memref<i32>)
func.func private @o()
func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %i1 = arith.constant 1 : i32
  scf.parallel (%i) = (%c0) to (%c1) step (%c1) { %a = memref.alloca() : memref<i32>
  memref.store %i1, %a[] : memref<i32>
  func.call @ext(%a) : (memref<i32>) -> () }
  func.call @o() : () -> ()
  return }
