// verdict: counterexample
func.func @f(%m:memref<4xi32>,%x:i32){
%c0 = arith.constant 0 : index
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32
 %v = memref.load %m[%c0]:memref<4xi32>
 %y = arith.muli %x,%x:i32
 %b = arith.cmpi eq,%y,%k2:i32
 scf.if %b {
 memref.store %k1,%m[%c0]:memref<4xi32>}
 return}
// -----
func.func @f(%m:memref<4xi32>,%x:i32){
%c0 = arith.constant 0 : index
%k1 = arith.constant 1 : i32
%k2 = arith.constant 2 : i32
 %v = memref.load %m[%c0]:memref<4xi32>
 %y = arith.muli %x,%x:i32
 %b = arith.cmpi eq,%y,%k2:i32
 scf.if %b {
 memref.store %k1,%m[%c0]:memref<4xi32>}
 memref.store %v,%m[%c0]:memref<4xi32>
 return}
