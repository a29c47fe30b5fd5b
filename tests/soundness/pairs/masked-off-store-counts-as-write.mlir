// verdict: counterexample
func.func @f(%a: memref<2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %m = arith.constant dense<false> : vector<2xi1>
  %z = arith.constant dense<0> : vector<2xi32>
  vector.maskedstore %a[%c0], %m, %z : memref<2xi32>, vector<2xi1>, vector<2xi32>
  %v = memref.load %a[%c0] : memref<2xi32>
  return %v : i32 }
// -----
func.func @f(%a: memref<2xi32>) -> i32 {
  %c0 = arith.constant 0 : index
  %m = arith.constant dense<false> : vector<2xi1>
  %z = arith.constant dense<0> : vector<2xi32>
  %v = memref.load %a[%c0] : memref<2xi32>
  memref.store %v, %a[%c0] : memref<2xi32>
  return %v : i32 }
