// verdict: unknown
func.func @f(%a:memref<4xi32>,%b:memref<4xi32>)->i32{
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32
 %x = memref.assume_alignment %a,16:memref<4xi32>
 %y = memref.assume_alignment %b,16:memref<4xi32>
 memref.store %k1,%x[%c1]:memref<4xi32>
 memref.store %k2,%y[%c0]:memref<4xi32>
 %v = memref.load %x[%c1]:memref<4xi32>
 return %v:i32}
// -----
func.func @f(%a:memref<4xi32>,%b:memref<4xi32>)->i32{
%c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32
 %x = memref.assume_alignment %a,16:memref<4xi32>
 %y = memref.assume_alignment %b,16:memref<4xi32>
 memref.store %k1,%x[%c1]:memref<4xi32>
 memref.store %k2,%y[%c0]:memref<4xi32>
 %v = memref.load %x[%c1]:memref<4xi32>
 return %k1:i32}
