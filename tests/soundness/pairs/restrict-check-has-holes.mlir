// verdict: unknown
func.func @f(%a: memref<4xi32>, %u: memref<4xi32> {llvm.noalias}) -> (tensor<4xi32>,tensor<4xi32>,tensor<4xi32>) { %w = bufferization.to_tensor %u restrict : memref<4xi32> to tensor<4xi32>
%s = bufferization.to_tensor %a  : memref<4xi32> to tensor<4xi32>
%t = bufferization.to_tensor %a  : memref<4xi32> to tensor<4xi32>
return %s,%t,%w : tensor<4xi32>,tensor<4xi32>,tensor<4xi32> }
// -----
func.func @f(%a: memref<4xi32>, %u: memref<4xi32> {llvm.noalias}) -> (tensor<4xi32>,tensor<4xi32>,tensor<4xi32>) { %w = bufferization.to_tensor %u restrict : memref<4xi32> to tensor<4xi32>
%s = bufferization.to_tensor %a restrict : memref<4xi32> to tensor<4xi32>
%t = bufferization.to_tensor %a restrict : memref<4xi32> to tensor<4xi32>
return %s,%t,%w : tensor<4xi32>,tensor<4xi32>,tensor<4xi32> }
