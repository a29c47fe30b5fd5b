// verdict: counterexample
func.func @f(%a: memref<2xi24>) -> i24 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %r = memref.load %a[%c1] : memref<2xi24>
return %r : i24 }
// -----
func.func @f(%a: memref<2xi24>) -> i24 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %v = vector.load %a[%c0] : memref<2xi24>, vector<2xi24>
%r = vector.extract %v[1] : i24 from vector<2xi24>
return %r : i24 }
