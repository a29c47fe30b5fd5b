// verdict: counterexample
func.func private @ext(tensor<2xi32>)
func.func @f() { %t = arith.constant dense<[1, 2]> : tensor<2xi32>
  func.call @ext(%t) : (tensor<2xi32>) -> ()
  return }
// -----
memref.global "private" constant @g : memref<2xi32> = dense<[1, 2]>
func.func private @ext(memref<2xi32>)
func.func @f() { %t = memref.get_global @g : memref<2xi32>
  func.call @ext(%t) : (memref<2xi32>) -> ()
  return }
