// verdict: unknown
func.func @f(%x: i32) -> i32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
return %x : i32 }
// -----
func.func @f(%x: i32) -> i32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %a = memref.alloc() : memref<2x3xi32>
linalg.fill ins(%z : i32) outs(%a : memref<2x3xi32>)
memref.store %x, %a[%c1,%c0] : memref<2x3xi32>
%c = vector.type_cast %a : memref<2x3xi32> to memref<vector<2x3xi32>>
%v = memref.load %c[] : memref<vector<2x3xi32>>
%r = vector.extract %v[1,0] : i32 from vector<2x3xi32>
return %r : i32 }
