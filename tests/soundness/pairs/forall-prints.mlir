// The threads may print in any order.
// verdict: counterexample
func.func @f() {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c2 = arith.constant 2 : index
  scf.for %arg0 = %c0 to %c2 step %c1 {
    vector.print %arg0 : index
  }
  return
}
// -----
func.func @f() {
  scf.forall (%arg0) in (2) {
    vector.print %arg0 : index
  }
  return
}
