// verdict: unsupported
module @a { func.func @h(%m: memref<i32>) {
  %i1 = arith.constant 1 : i32
  memref.store %i1, %m[] : memref<i32>
  return } }
func.func @f(%m: memref<i32>) {
  %i1 = arith.constant 1 : i32
  memref.store %i1, %m[] : memref<i32>
  return }
// -----
module @a { func.func @h(%m: memref<i32>) {
  %i1 = arith.constant 1 : i32
  memref.store %i1, %m[] : memref<i32>
  return } }
func.func private @h(memref<i32> {llvm.readonly}) attributes {llvm.readnone}
func.func @f(%m: memref<i32>) {
  func.call @h(%m) : (memref<i32>) -> ()
  return }
