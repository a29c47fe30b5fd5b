// verdict: unsupported
module attributes {llvm.data_layout = "E-m:e-i64:64-n32:64"} { func.func @f(%x: vector<1xi32>) -> i16 { %e = vector.extract %x[0] : i32 from vector<1xi32>
%r = arith.trunci %e : i32 to i16
return %r : i16 } }
// -----
module attributes {llvm.data_layout = "E-m:e-i64:64-n32:64"} { func.func @f(%x: vector<1xi32>) -> i16 { %b = vector.bitcast %x : vector<1xi32> to vector<2xi16>
%r = vector.extract %b[0] : i16 from vector<2xi16>
return %r : i16 } }
