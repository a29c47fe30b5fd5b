// verdict: unknown
func.func @f(%a: memref<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) { %t = bufferization.to_tensor %a  : memref<2xi32> to tensor<2xi32>
  %u = bufferization.to_tensor %a  : memref<2xi32> to tensor<2xi32>
  return %t, %u : tensor<2xi32>, tensor<2xi32> }
// -----
func.func @f(%a: memref<2xi32>) -> (tensor<2xi32>, tensor<2xi32>) { %t = bufferization.to_tensor %a restrict : memref<2xi32> to tensor<2xi32>
  %u = bufferization.to_tensor %a restrict : memref<2xi32> to tensor<2xi32>
  return %t, %u : tensor<2xi32>, tensor<2xi32> }
