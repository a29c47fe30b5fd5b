// verdict: unknown
func.func private @ext(tensor<2xi32> {llvm.align = 64 : i64})
func.func @f(%t: tensor<2xi32> {bufferization.writable = true}) { func.call @ext(%t) : (tensor<2xi32>) -> ()
  return }
// -----
func.func private @ext(memref<2xi32> {llvm.align = 64 : i64})
func.func @f(%t: memref<2xi32> {bufferization.writable = true}) { func.call @ext(%t) : (memref<2xi32>) -> ()
  return }
