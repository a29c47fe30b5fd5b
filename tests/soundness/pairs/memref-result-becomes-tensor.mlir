// verdict: unsupported
func.func @f(%a: memref<2xi32>) -> memref<2xi32> { 
  return %a : memref<2xi32> }
// -----
func.func @f(%a: memref<2xi32>) -> tensor<2xi32> { %t = bufferization.to_tensor %a : memref<2xi32> to tensor<2xi32>
  return %t : tensor<2xi32> }
