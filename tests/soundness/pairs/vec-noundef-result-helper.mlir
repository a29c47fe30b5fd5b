// verdict: counterexample
func.func private @h(%v: vector<4xi32>) -> (vector<4xi32> {llvm.noundef}) { return %v : vector<4xi32> }
func.func @f(%x: vector<4xi32>) -> vector<4xi32> { %k = arith.constant dense<0> : vector<4xi32>
%s = call @h(%k) : (vector<4xi32>)->vector<4xi32>
return %x : vector<4xi32> }
// -----
func.func private @h(%v: vector<4xi32>) -> (vector<4xi32> {llvm.noundef}) { return %v : vector<4xi32> }
func.func @f(%x: vector<4xi32>) -> vector<4xi32> { %k = arith.constant dense<0> : vector<4xi32>
%s = call @h(%k) : (vector<4xi32>)->vector<4xi32>
%r = call @h(%x) : (vector<4xi32>)->vector<4xi32>
return %r : vector<4xi32> }
