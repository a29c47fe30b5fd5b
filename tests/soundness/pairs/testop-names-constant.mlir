// verdict: counterexample
memref.global "private" constant @g : memref<i32> = dense<1>
func.func @f() { "test.use"() {g = @g} : () -> ()
  return }
// -----
memref.global "private" constant @g : memref<i32> = dense<2>
func.func @f() { "test.use"() {g = @g} : () -> ()
  return }
