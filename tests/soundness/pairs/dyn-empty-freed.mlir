// verdict: counterexample
func.func @f(%n: index) -> memref<?xi32> {
  %m = memref.alloc(%n) : memref<?xi32>
  return %m : memref<?xi32> }
// -----
func.func @f(%n: index) -> memref<?xi32> {
  %c0 = arith.constant 0 : index
  %m = memref.alloc(%n) : memref<?xi32>
  %z = arith.cmpi eq, %n, %c0 : index
  scf.if %z { memref.dealloc %m : memref<?xi32> }
  return %m : memref<?xi32> }
