// verdict: unsupported
func.func private @e() -> memref<4xi32>
func.func @f() -> i32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %a = call @e() {res_attrs = [{llvm.noalias}]} : ()->memref<4xi32>
%b = call @e()  : ()->memref<4xi32>
%v = memref.load %b[%c0] : memref<4xi32>
return %v : i32 }
// -----
func.func private @e() -> memref<4xi32>
func.func @f() -> i32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %a = call @e() {res_attrs = [{llvm.noalias}]} : ()->memref<4xi32>
%b = call @e() {res_attrs = [{llvm.noalias}]} : ()->memref<4xi32>
%v = memref.load %b[%c0] : memref<4xi32>
return %v : i32 }
