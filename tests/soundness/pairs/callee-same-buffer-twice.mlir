// verdict: unknown
func.func private @ext(tensor<2xi32>, tensor<2xi32>)
func.func @f(%t: tensor<2xi32> {bufferization.writable = true}) { func.call @ext(%t, %t) : (tensor<2xi32>, tensor<2xi32>) -> ()
  return }
// -----
func.func private @ext(memref<2xi32>, memref<2xi32>)
func.func @f(%t: memref<2xi32> {bufferization.writable = true}) { func.call @ext(%t, %t) : (memref<2xi32>, memref<2xi32>) -> ()
  return }
