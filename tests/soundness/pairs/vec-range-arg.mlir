// verdict: proved
func.func @f(%x: vector<4xi32> {llvm.range = #llvm.constant_range<i32, 0, 10>}) -> vector<4xi32> { %k = arith.constant dense<15> : vector<4xi32>
%r = arith.andi %x, %k : vector<4xi32>
return %r : vector<4xi32> }
// -----
func.func @f(%x: vector<4xi32> {llvm.range = #llvm.constant_range<i32, 0, 10>}) -> vector<4xi32> { %k = arith.constant dense<15> : vector<4xi32>
%r = arith.andi %x, %k : vector<4xi32>
return %x : vector<4xi32> }
