// verdict: unknown
func.func @f(%x:memref<4xi32>,%y:memref<4xi32>)->i32{
%c0 = arith.constant 0 : index
 %t = bufferization.to_tensor %x :memref<4xi32> to tensor<4xi32>
 %u = bufferization.to_tensor %y :memref<4xi32> to tensor<4xi32>
 %v = tensor.extract %t[%c0]:tensor<4xi32>
 return %v:i32}
// -----
func.func @f(%x:memref<4xi32>,%y:memref<4xi32>)->i32{
%c0 = arith.constant 0 : index
 %t = bufferization.to_tensor %x restrict:memref<4xi32> to tensor<4xi32>
 %u = bufferization.to_tensor %y restrict:memref<4xi32> to tensor<4xi32>
 %v = tensor.extract %t[%c0]:tensor<4xi32>
 return %v:i32}
