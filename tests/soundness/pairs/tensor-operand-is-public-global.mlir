// verdict: counterexample
memref.global @g : memref<4xi32> = dense<0>
func.func private @t(tensor<4xi32>)
func.func @f() {
  %g = memref.get_global @g : memref<4xi32>
  %x = bufferization.to_tensor %g : memref<4xi32> to tensor<4xi32>
  %y = bufferization.alloc_tensor() copy(%x) : tensor<4xi32>
  func.call @t(%y) : (tensor<4xi32>) -> ()
  return
}
// -----
memref.global @g : memref<4xi32> = dense<0>
func.func private @t(memref<4xi32>)
func.func @f() {
  %g = memref.get_global @g : memref<4xi32>
  func.call @t(%g) : (memref<4xi32>) -> ()
  return
}
