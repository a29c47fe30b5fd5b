// verdict: proved
func.func private @p(tensor<2xi32> {bufferization.access = "read"})
func.func @f(%t: tensor<2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  func.call @p(%t) : (tensor<2xi32>) -> ()
  %v = tensor.extract %t[%c0] : tensor<2xi32>
  return %v : i32 }
// -----
func.func private @p(memref<2xi32> {bufferization.access = "read"})
func.func @f(%t: memref<2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  func.call @p(%t) : (memref<2xi32>) -> ()
  %v = memref.load %t[%c0] : memref<2xi32>
  return %v : i32 }
