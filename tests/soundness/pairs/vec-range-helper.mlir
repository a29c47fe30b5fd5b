// verdict: counterexample
func.func private @h(%v: vector<4xi32> {llvm.range = #llvm.constant_range<i32, 0, 10>}) -> vector<4xi32> { return %v : vector<4xi32> }
func.func @f(%x: vector<4xi32>) -> (vector<4xi32>,vector<4xi32>) { %v = arith.constant dense<0> : vector<4xi32>
%r = call @h(%v) : (vector<4xi32>)->vector<4xi32>
return %r, %x : vector<4xi32>,vector<4xi32> }
// -----
func.func private @h(%v: vector<4xi32> {llvm.range = #llvm.constant_range<i32, 0, 10>}) -> vector<4xi32> { return %v : vector<4xi32> }
func.func @f(%x: vector<4xi32>) -> (vector<4xi32>,vector<4xi32>) { %v = arith.constant dense<0> : vector<4xi32>
%r = call @h(%v) : (vector<4xi32>)->vector<4xi32>
%s = call @h(%x) : (vector<4xi32>)->vector<4xi32>
return %r, %s : vector<4xi32>,vector<4xi32> }
