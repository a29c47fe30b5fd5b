// verdict: unknown
func.func private @p(memref<i32>) attributes {llvm.readnone}
func.func @f() {
  %i1 = arith.constant 1 : i32
  %a = memref.alloca() : memref<i32>
  memref.store %i1, %a[] : memref<i32>
  func.call @p(%a) : (memref<i32>) -> ()
  return }
// -----
func.func private @p(memref<i32>) attributes {llvm.readnone}
func.func @f() {
  %a = memref.alloca() : memref<i32>
  func.call @p(%a) : (memref<i32>) -> ()
  return }
