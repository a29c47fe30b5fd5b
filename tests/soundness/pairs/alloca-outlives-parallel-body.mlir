// verdict: counterexample
func.func private @ext(memref<i32>)
func.func private @o()
func.func @f() {
  %i1 = arith.constant 1 : i32
  %a = memref.alloca() : memref<i32>
  scf.forall (%i) in (1) { 
  memref.store %i1, %a[] : memref<i32>
  func.call @ext(%a) : (memref<i32>) -> () }
  func.call @o() : () -> ()
  return }
// -----
func.func private @ext(memref<i32>)
func.func private @o()
func.func @f() {
  %i1 = arith.constant 1 : i32
  scf.forall (%i) in (1) { %a = memref.alloca() : memref<i32>
  memref.store %i1, %a[] : memref<i32>
  func.call @ext(%a) : (memref<i32>) -> () }
  func.call @o() : () -> ()
  return }
