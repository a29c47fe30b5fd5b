// verdict: unsupported
func.func private @p(memref<i32>)
func.func @f(%a: memref<i32>) { func.call @p(%a)  : (memref<i32>) -> ()
  return }
// -----
func.func private @p(memref<i32>)
func.func @f(%a: memref<i32>) { func.call @p(%a) {llvm.readnone} : (memref<i32>) -> ()
  return }
