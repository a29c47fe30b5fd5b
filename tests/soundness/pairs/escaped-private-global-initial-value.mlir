// verdict: counterexample
func.func private @e()
func.func private @u(memref<4xi32>)
func.func private @get() -> memref<4xi32>
func.func private @p(i32)
memref.global "private" @g : memref<4xi32> = dense<1> 
func.func @f() {
  func.call @e() : () -> ()
  %g = memref.get_global @g : memref<4xi32>
  func.call @u(%g) : (memref<4xi32>) -> ()
  return
}
// -----
func.func private @e()
func.func private @u(memref<4xi32>)
func.func private @get() -> memref<4xi32>
func.func private @p(i32)
memref.global "private" @g : memref<4xi32> = dense<2> 
func.func @f() {
  func.call @e() : () -> ()
  %g = memref.get_global @g : memref<4xi32>
  func.call @u(%g) : (memref<4xi32>) -> ()
  return
}
