// verdict: unknown
func.func private @e()
func.func private @u(memref<4xi32>)
func.func private @get() -> memref<4xi32>
func.func private @p(i32)
memref.global "private" @g : memref<4xi32> = dense<0>
func.func @f(%a: memref<4xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %k1 = arith.constant 1 : i32
  %k2 = arith.constant 2 : i32
  %g = memref.get_global @g : memref<4xi32>
  %no = arith.constant false
  scf.if %no {
  func.call @u(%g) : (memref<4xi32>) -> ()
  }
  memref.store %k1, %g[%c0] : memref<4xi32>
  func.call @e() : () -> ()
  memref.store %k2, %a[%c0] : memref<4xi32>
  %v = memref.load %g[%c0] : memref<4xi32>
  return %v : i32
}
// -----
module {
  func.func private @e()
  func.func private @u(memref<4xi32>)
  func.func private @get() -> memref<4xi32>
  func.func private @p(i32)
  memref.global "private" @g : memref<4xi32> = dense<0>
  func.func @f(%arg0: memref<4xi32>) -> i32 {
    %c0 = arith.constant 0 : index
    %c1_i32 = arith.constant 1 : i32
    %c2_i32 = arith.constant 2 : i32
    %0 = memref.get_global @g : memref<4xi32>
    memref.store %c1_i32, %0[%c0] : memref<4xi32>
    call @e() : () -> ()
    memref.store %c2_i32, %arg0[%c0] : memref<4xi32>
    %1 = memref.load %0[%c0] : memref<4xi32>
    return %1 : i32
  }
}
