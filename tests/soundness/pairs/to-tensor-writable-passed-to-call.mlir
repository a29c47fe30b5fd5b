// verdict: counterexample
func.func private @ext(tensor<2xi32>)
func.func @f(%m: memref<2xi32> {llvm.noalias}) { %t = bufferization.to_tensor %m  : memref<2xi32> to tensor<2xi32>
  func.call @ext(%t) : (tensor<2xi32>) -> ()
  return }
// -----
func.func private @ext(tensor<2xi32>)
func.func @f(%m: memref<2xi32> {llvm.noalias}) { %t = bufferization.to_tensor %m restrict writable : memref<2xi32> to tensor<2xi32>
  func.call @ext(%t) : (tensor<2xi32>) -> ()
  return }
