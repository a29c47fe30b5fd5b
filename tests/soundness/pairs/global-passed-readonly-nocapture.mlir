// verdict: unknown
memref.global "private" @g : memref<4xi32> = dense<0>
func.func private @q(memref<4xi32> {llvm.readonly, llvm.nocapture})
func.func @f() -> i32 {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @g : memref<4xi32>
  func.call @q(%g) : (memref<4xi32>) -> ()
  %v = memref.load %g[%c0] : memref<4xi32>
  return %v : i32
}
// -----
memref.global "private" @g : memref<4xi32> = dense<0>
func.func private @q(memref<4xi32> {llvm.readonly, llvm.nocapture})
func.func @f() -> i32 {
  %k0 = arith.constant 0 : i32
  %g = memref.get_global @g : memref<4xi32>
  func.call @q(%g) : (memref<4xi32>) -> ()
  return %k0 : i32
}
