// verdict: counterexample
func.func private @h(%x: i32) -> i32 attributes {llvm.emit_c_interface} { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %r = arith.addi %x, %z : i32
return %r : i32 }
func.func @f() -> i32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %r = call @h(%z) : (i32)->i32
%s = arith.subi %r, %z : i32
return %s : i32 }
// -----
func.func private @h(%x: i32) -> i32 attributes {llvm.emit_c_interface} { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %r = arith.addi %x, %one : i32
return %r : i32 }
func.func @f() -> i32 { %c0 = arith.constant 0 : index
%c1 = arith.constant 1 : index
%c2 = arith.constant 2 : index
%c4 = arith.constant 4 : index
%z = arith.constant 0 : i32
%one = arith.constant 1 : i32
%zf = arith.constant 0.0 : f32
 %r = call @h(%z) : (i32)->i32
%s = arith.subi %r, %one : i32
return %s : i32 }
