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
 %n = arith.constant 4611686018427387904 : index
%a = memref.alloc(%n) : memref<?xi32>
memref.store %x, %a[%c1] : memref<?xi32>
%v = memref.load %a[%c1] : memref<?xi32>
return %v : i32 }
