// verdict: counterexample
func.func @f() -> memref<4xi8> {
  %c0 = arith.constant 0 : index
  %m = memref.alloc() {alignment = 64} : memref<8xi8>
  %v = memref.view %m[%c0][] : memref<8xi8> to memref<4xi8>
  return %v : memref<4xi8> }
// -----
func.func @f() -> memref<4xi8> {
  %c1 = arith.constant 1 : index
  %m = memref.alloc() {alignment = 64} : memref<8xi8>
  %v = memref.view %m[%c1][] : memref<8xi8> to memref<4xi8>
  return %v : memref<4xi8> }
