// verdict: unknown
func.func private @h(%x:memref<4xi32> {llvm.noalias},%y:memref<4xi32>)->i32{
%c0 = arith.constant 0 : index
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32
 memref.store %k1,%x[%c0]:memref<4xi32>
 memref.store %k2,%y[%c0]:memref<4xi32>
 %v = memref.load %x[%c0]:memref<4xi32>
 return %v:i32}
func.func @f(%x:memref<4xi32>,%y:memref<4xi32>)->i32{
 %r = func.call @h(%x,%y):(memref<4xi32>,memref<4xi32>)->i32
 return %r:i32}
// -----
func.func private @h(%x:memref<4xi32> {llvm.noalias},%y:memref<4xi32>)->i32{
%c0 = arith.constant 0 : index
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32
 memref.store %k1,%x[%c0]:memref<4xi32>
 memref.store %k2,%y[%c0]:memref<4xi32>
 %v = memref.load %x[%c0]:memref<4xi32>
 return %k1:i32}
func.func @f(%x:memref<4xi32>,%y:memref<4xi32>)->i32{
 %r = func.call @h(%x,%y):(memref<4xi32>,memref<4xi32>)->i32
 return %r:i32}
