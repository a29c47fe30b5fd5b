// verdict: counterexample
func.func @f() { "test.op"() {x = true} : () -> ()
  return }
// -----
func.func @f() { "test.op"() {x = 1 : i32} : () -> ()
  return }
