// verdict: counterexample
func.func @f(%a: memref<2xi48>) -> i48 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %r = memref.load %a[%c1] : memref<2xi48>
return %r : i48 }
// -----
func.func @f(%a: memref<2xi48>) -> i48 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %p = arith.constant 0 : i48
%v = vector.transfer_read %a[%c0], %p : memref<2xi48>, vector<2xi48>
%r = vector.extract %v[1] : i48 from vector<2xi48>
return %r : i48 }
