// verdict: proved
func.func @f(%a: memref<4xi32> ) -> i32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %v = memref.load %a[%c0] : memref<4xi32>
return %v : i32 }
// -----
func.func @f(%a: memref<4xi32> {llvm.align = 1}) -> i32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %v = memref.load %a[%c0] : memref<4xi32>
return %v : i32 }
