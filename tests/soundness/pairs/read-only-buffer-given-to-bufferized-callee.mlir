// verdict: counterexample
func.func private @ext(tensor<2xi32>)
func.func @f(%t: tensor<2xi32> {bufferization.writable = false}) -> i32 {
  %c0 = arith.constant 0 : index
  func.call @ext(%t) : (tensor<2xi32>) -> ()
  %v = tensor.extract %t[%c0] : tensor<2xi32>
  return %v : i32 }
// -----
func.func private @ext(memref<2xi32>)
func.func @f(%t: memref<2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  func.call @ext(%t) : (memref<2xi32>) -> ()
  %v = memref.load %t[%c0] : memref<2xi32>
  return %v : i32 }
