// verdict: unsupported
func.func private @k(memref<4xi32>)
func.func @f(%x:memref<4xi32> {llvm.noalias, llvm.readonly})->i32{
%c1 = arith.constant 1 : index
 %a = memref.load %x[%c1]:memref<4xi32>
 func.call @k(%x):(memref<4xi32>)->()
 %v = memref.load %x[%c1]:memref<4xi32>
 return %v:i32}
// -----
func.func private @k(memref<4xi32>)
func.func @f(%x:memref<4xi32> {llvm.noalias, llvm.readonly})->i32{
%c1 = arith.constant 1 : index
 %a = memref.load %x[%c1]:memref<4xi32>
 func.call @k(%x):(memref<4xi32>)->()
 %v = memref.load %x[%c1]:memref<4xi32>
 return %a:i32}
