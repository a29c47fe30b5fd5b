// verdict: counterexample
func.func private @ext(tensor<2xi32>)
func.func @f(%m: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %a = memref.load %m[%c0] : memref<2xi32>
  %b = memref.load %m[%c1] : memref<2xi32>
  %t = tensor.from_elements %a, %b : tensor<2xi32>
  func.call @ext(%t) : (tensor<2xi32>) -> ()
  return }
// -----
func.func private @ext(memref<2xi32>)
func.func @f(%m: memref<2xi32>) {
  func.call @ext(%m) : (memref<2xi32>) -> ()
  return }
