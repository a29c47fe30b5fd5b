// verdict: unknown
memref.global @g:memref<4xi32> = dense<0>
func.func @f(%y:memref<4xi32>)->i32{
%c1 = arith.constant 1 : index
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32
 %x = memref.get_global @g:memref<4xi32>
 memref.store %k1,%x[%c1]:memref<4xi32>
 memref.store %k2,%y[%c1]:memref<4xi32>
 %v = memref.load %x[%c1]:memref<4xi32>
 memref.dealloc %y:memref<4xi32>
 return %v:i32}
// -----
memref.global @g:memref<4xi32> = dense<0>
func.func @f(%y:memref<4xi32>)->i32{
%c1 = arith.constant 1 : index
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32
 %x = memref.get_global @g:memref<4xi32>
 memref.store %k1,%x[%c1]:memref<4xi32>
 memref.store %k2,%y[%c1]:memref<4xi32>
 %v = memref.load %x[%c1]:memref<4xi32>
 memref.dealloc %y:memref<4xi32>
 return %k1:i32}
