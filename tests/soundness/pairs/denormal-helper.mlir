// verdict: unsupported
func.func private @h(%x: f32) -> f32 attributes {denormal_fp_math = "preserve-sign,preserve-sign"} { %y = arith.addf %x, %x : f32
return %y : f32 }
func.func @f(%x: f32) -> (f32,f32) { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %r = call @h(%zf) : (f32)->f32
%s = arith.addf %x, %x : f32
return %r,%s : f32,f32 }
// -----
func.func private @h(%x: f32) -> f32 attributes {denormal_fp_math = "preserve-sign,preserve-sign"} { %y = arith.addf %x, %x : f32
return %y : f32 }
func.func @f(%x: f32) -> (f32,f32) { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %r = call @h(%zf) : (f32)->f32
%s = call @h(%x) : (f32)->f32
return %r,%s : f32,f32 }
