// verdict: vacuous
func.func @f(%a: tensor<?xi32>) -> tensor<?xi32> { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %r = linalg.generic {indexing_maps=[affine_map<(i)->(i)>], iterator_types=["parallel"]} outs(%a: tensor<?xi32>) { ^bb0(%x: i32): %k = arith.constant 32 : i32
%o = arith.ori %x, %k : i32
%s = arith.shli %x, %o : i32
linalg.yield %s : i32 } -> tensor<?xi32>
return %r : tensor<?xi32> }
// -----
func.func @f(%a: tensor<?xi32>) -> tensor<?xi32> { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %r = linalg.generic {indexing_maps=[affine_map<(i)->(i)>], iterator_types=["parallel"]} outs(%a: tensor<?xi32>) { ^bb0(%x: i32): %k = arith.constant 32 : i32
%o = arith.ori %x, %k : i32
%s = arith.shli %x, %o : i32
linalg.yield %z : i32 } -> tensor<?xi32>
return %r : tensor<?xi32> }
