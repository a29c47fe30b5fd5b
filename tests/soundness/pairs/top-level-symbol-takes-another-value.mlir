// verdict: unsupported
%a = arith.constant 1 : i32
%b = arith.constant 2 : i32
"foo.init"(%a) {sym_name = "z"} : (i32) -> ()
func.func @f() {
return
}
// -----
%a = arith.constant 1 : i32
%b = arith.constant 2 : i32
"foo.init"(%b) {sym_name = "z"} : (i32) -> ()
func.func @f() {
return
}
