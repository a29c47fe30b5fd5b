// verdict: counterexample
func.func @f() -> memref<2xi32> {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() {alignment = 64} : memref<8xi8>
  %v = memref.view %m[%c0][] : memref<8xi8> to memref<2xi32>
  return %v : memref<2xi32> }
// -----
func.func @f() -> memref<2xi32> {
  %c0 = arith.constant 0 : index
  %m = memref.alloc()  : memref<8xi8>
  %v = memref.view %m[%c0][] : memref<8xi8> to memref<2xi32>
  return %v : memref<2xi32> }
