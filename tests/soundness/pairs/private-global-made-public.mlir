// verdict: unsupported
func.func private @e()
func.func private @u(memref<4xi32>)
func.func private @get() -> memref<4xi32>
func.func private @p(i32)
memref.global "private" @g : memref<4xi32> = dense<1> 
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %g = memref.get_global @g : memref<4xi32>
  memref.store %k1, %g[%c0] : memref<4xi32>
  func.call @e() : () -> ()
  %v = memref.load %g[%c0] : memref<4xi32>
  return %v : i32
}
// -----
func.func private @e()
func.func private @u(memref<4xi32>)
func.func private @get() -> memref<4xi32>
func.func private @p(i32)
memref.global  @g : memref<4xi32> = dense<1> 
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %g = memref.get_global @g : memref<4xi32>
  memref.store %k1, %g[%c0] : memref<4xi32>
  func.call @e() : () -> ()
  %v = memref.load %g[%c0] : memref<4xi32>
  return %v : i32
}
