// verdict: unknown
func.func private @e(tensor<4xi32>)->tensor<4xi32>
func.func @f(%k:i32)->i32{
%c0 = arith.constant 0 : index
 %x = tensor.splat %k:tensor<4xi32>
 %r = func.call @e(%x):(tensor<4xi32>)->tensor<4xi32>
 %v = tensor.extract %r[%c0]:tensor<4xi32>
 return %v:i32}
// -----
func.func private @e(memref<4xi32>)->memref<4xi32>
func.func @f(%k:i32)->i32{
%c0 = arith.constant 0 : index
 %x = memref.alloc():memref<4xi32>
 linalg.fill ins(%k:i32) outs(%x:memref<4xi32>)
 %r = func.call @e(%x):(memref<4xi32>)->memref<4xi32>
 memref.dealloc %x:memref<4xi32>
 %v = memref.load %r[%c0]:memref<4xi32>
 return %v:i32}
