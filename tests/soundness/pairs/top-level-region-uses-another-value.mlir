// verdict: unsupported
%a = arith.constant 1 : i32
%b = arith.constant 2 : i32
scf.execute_region {
vector.print %a : i32
scf.yield
}
func.func @f() {
return
}
// -----
%a = arith.constant 1 : i32
%b = arith.constant 2 : i32
scf.execute_region {
vector.print %b : i32
scf.yield
}
func.func @f() {
return
}
