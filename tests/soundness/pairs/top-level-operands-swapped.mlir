// verdict: unsupported
%a = arith.constant 1 : i32
%b = arith.constant 2 : i32
%c = arith.subi %a, %b : i32
vector.print %c : i32
func.func @f() {
return
}
// -----
%a = arith.constant 1 : i32
%b = arith.constant 2 : i32
%c = arith.subi %b, %a : i32
vector.print %c : i32
func.func @f() {
return
}
