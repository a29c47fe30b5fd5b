// verdict: counterexample
func.func private @h(%v: vector<4xi32> {llvm.noundef}, %x: i32) -> i32 { return %x : i32 }
func.func @f(%x: i32) -> i32 { %v = arith.constant dense<0> : vector<4xi32>
%r = call @h(%v,%x) : (vector<4xi32>,i32)->i32
return %r : i32 }
// -----
func.func private @h(%v: vector<4xi32> {llvm.noundef}, %x: i32) -> i32 { return %x : i32 }
func.func @f(%x: i32) -> i32 { %v = ub.poison : vector<4xi32>
%r = call @h(%v,%x) : (vector<4xi32>,i32)->i32
return %r : i32 }
