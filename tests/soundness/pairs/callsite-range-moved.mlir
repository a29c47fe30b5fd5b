// verdict: counterexample
func.func private @e() -> vector<4xi32>
func.func @f() -> vector<4xi32> { %a = call @e() {res_attrs = [{llvm.noundef}]} : ()->vector<4xi32>
%b = call @e()  : ()->vector<4xi32>
return %b : vector<4xi32> }
// -----
func.func private @e() -> vector<4xi32>
func.func @f() -> vector<4xi32> { %a = call @e() {res_attrs = [{llvm.noundef}]} : ()->vector<4xi32>
%b = call @e() {res_attrs = [{llvm.noundef}]} : ()->vector<4xi32>
return %b : vector<4xi32> }
