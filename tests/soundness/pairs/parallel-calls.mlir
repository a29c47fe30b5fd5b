// The iterations may make their calls in any order.
// verdict: counterexample
func.func private @e(index)
func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %arg0 = %c0 to %c2 step %c1 {
    func.call @e(%arg0) : (index) -> ()
  }
  return
}
// -----
func.func private @e(index)
func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.parallel (%arg0) = (%c0) to (%c2) step (%c1) {
    func.call @e(%arg0) : (index) -> ()
    scf.reduce 
  }
  return
}
