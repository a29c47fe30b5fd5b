// verdict: unsupported
func.func private @h(%m: memref<i32>)  {
  %i1 = arith.constant 1 : i32
  memref.store %i1, %m[] : memref<i32>
  return }
func.func @f(%m: memref<i32>) { func.call @h(%m) : (memref<i32>) -> ()
  return }
// -----
func.func private @h(%m: memref<i32>) attributes {llvm.readnone} {
  %i1 = arith.constant 1 : i32
  memref.store %i1, %m[] : memref<i32>
  return }
func.func @f(%m: memref<i32>) { func.call @h(%m) : (memref<i32>) -> ()
  return }
