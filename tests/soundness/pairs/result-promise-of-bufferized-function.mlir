// verdict: unsupported
func.func @f(%a: tensor<4xi32>) -> (tensor<4xi32> {llvm.align = 64}) { 
return %a : tensor<4xi32> }
// -----
func.func @f(%a: tensor<4xi32>) -> (memref<4xi32> {llvm.align = 64}) { %t = bufferization.to_buffer %a read_only : tensor<4xi32> to memref<4xi32>
%b = memref.alloc() : memref<4xi32>
memref.copy %t, %b : memref<4xi32> to memref<4xi32>
return %b : memref<4xi32> }
