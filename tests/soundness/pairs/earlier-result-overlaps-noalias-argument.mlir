// verdict: unknown
func.func private @e()->memref<4xi32>
func.func private @k(memref<4xi32>)
func.func @f(%x:memref<4xi32> {llvm.noalias})->i32{
%c1 = arith.constant 1 : index
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32
 %y = func.call @e():()->memref<4xi32>
 func.call @k(%x):(memref<4xi32>)->()
 memref.store %k1,%x[%c1]:memref<4xi32>
 memref.store %k2,%y[%c1]:memref<4xi32>
 %v = memref.load %x[%c1]:memref<4xi32>
 return %v:i32}
// -----
func.func private @e()->memref<4xi32>
func.func private @k(memref<4xi32>)
func.func @f(%x:memref<4xi32> {llvm.noalias})->i32{
%c1 = arith.constant 1 : index
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32
 %y = func.call @e():()->memref<4xi32>
 func.call @k(%x):(memref<4xi32>)->()
 memref.store %k1,%x[%c1]:memref<4xi32>
 memref.store %k2,%y[%c1]:memref<4xi32>
 %v = memref.load %x[%c1]:memref<4xi32>
 return %k1:i32}
