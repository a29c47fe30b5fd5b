// verdict: proved
func.func @f() -> memref<4xi32> { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %b = memref.alloc() {alignment = 4} : memref<4xi32>
linalg.fill ins(%z : i32) outs(%b : memref<4xi32>)
return %b : memref<4xi32> }
// -----
func.func @f() -> memref<4xi32> { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %b = memref.alloc()  : memref<4xi32>
linalg.fill ins(%z : i32) outs(%b : memref<4xi32>)
return %b : memref<4xi32> }
