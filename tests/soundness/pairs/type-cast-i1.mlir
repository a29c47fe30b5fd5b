// verdict: unknown
func.func @f(%x: i1) -> i1 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
return %x : i1 }
// -----
func.func @f(%x: i1) -> i1 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %f = arith.constant false
%a = memref.alloc() : memref<8xi1>
linalg.fill ins(%f : i1) outs(%a : memref<8xi1>)
memref.store %x, %a[%c1] : memref<8xi1>
%c = vector.type_cast %a : memref<8xi1> to memref<vector<8xi1>>
%v = memref.load %c[] : memref<vector<8xi1>>
%r = vector.extract %v[1] : i1 from vector<8xi1>
return %r : i1 }
