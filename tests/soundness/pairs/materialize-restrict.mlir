// verdict: unknown
func.func @f(%a: memref<4xi32>, %x: tensor<4xi32>) -> i32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %s = bufferization.to_tensor %a restrict : memref<4xi32> to tensor<4xi32>
%e = tensor.extract %s[%c0] : tensor<4xi32>
bufferization.materialize_in_destination %x in  writable %a : (tensor<4xi32>,memref<4xi32>)->()
return %e : i32 }
// -----
func.func @f(%a: memref<4xi32>, %x: tensor<4xi32>) -> i32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %s = bufferization.to_tensor %a restrict : memref<4xi32> to tensor<4xi32>
%e = tensor.extract %s[%c0] : tensor<4xi32>
bufferization.materialize_in_destination %x in restrict writable %a : (tensor<4xi32>,memref<4xi32>)->()
return %e : i32 }
