// verdict: counterexample
func.func @f(%a: memref<2xi24>, %v: vector<2xi24>) { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 affine.for %i = 0 to 2 { %e = vector.extract %v[%i] : i24 from vector<2xi24>
memref.store %e, %a[%i] : memref<2xi24> }
return }
// -----
func.func @f(%a: memref<2xi24>, %v: vector<2xi24>) { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 vector.store %v, %a[%c0] : memref<2xi24>, vector<2xi24>
return }
