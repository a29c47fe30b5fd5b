// verdict: proved
func.func @f(%x: vector<1xi32> {llvm.noundef}) -> i32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
return %z : i32 }
// -----
func.func @f(%x: vector<1xi32> {llvm.noundef}) -> i32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %e = vector.extract %x[0] : i32 from vector<1xi32>
%o = arith.ori %e, %one : i32
%d = arith.divui %z, %o : i32
return %d : i32 }
