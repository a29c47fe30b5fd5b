// verdict: proved
func.func private @e()
func.func private @u(memref<4xi32>)
func.func private @get() -> memref<4xi32>
func.func private @p(i32)
func.func private @q(memref<4xi32> {llvm.nocapture})
func.func @f(%a: memref<4xi32> {llvm.noalias}) -> i32 {
  %c0 = arith.constant 0 : index
  func.call @q(%a) : (memref<4xi32>) -> ()
  func.call @e() : () -> ()
  %x = memref.load %a[%c0] : memref<4xi32>
  return %x : i32
}
// -----
func.func private @e()
func.func private @u(memref<4xi32>)
func.func private @get() -> memref<4xi32>
func.func private @p(i32)
func.func private @q(memref<4xi32> {llvm.nocapture})
func.func @f(%a: memref<4xi32> {llvm.noalias}) -> i32 {
  %c0 = arith.constant 0 : index
  func.call @q(%a) : (memref<4xi32>) -> ()
  %x = memref.load %a[%c0] : memref<4xi32>
  func.call @e() : () -> ()
  return %x : i32
}
