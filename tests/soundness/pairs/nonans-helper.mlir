// verdict: unsupported
func.func private @h(%x: f32) -> i1 attributes {no_nans_fp_math = true} { %y = arith.cmpf uno, %x, %x : f32
return %y : i1 }
func.func @f(%x: f32) -> (i1,i1) { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %r = call @h(%zf) : (f32)->i1
%s = arith.cmpf uno, %x, %x : f32
return %r,%s : i1,i1 }
// -----
func.func private @h(%x: f32) -> i1 attributes {no_nans_fp_math = true} { %y = arith.cmpf uno, %x, %x : f32
return %y : i1 }
func.func @f(%x: f32) -> (i1,i1) { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %r = call @h(%zf) : (f32)->i1
%s = call @h(%x) : (f32)->i1
return %r,%s : i1,i1 }
