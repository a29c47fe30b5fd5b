// The caller sees a global that only the target can change.
// verdict: counterexample
memref.global constant @g : memref<4xi32> = dense<1>
func.func @f() {
  %0 = memref.get_global @g : memref<4xi32>
  return
}
// -----
memref.global @g : memref<4xi32> = dense<1>
func.func @f() {
  %c0 = arith.constant 0 : index
  %c2_i32 = arith.constant 2 : i32
  %0 = memref.get_global @g : memref<4xi32>
  memref.store %c2_i32, %0[%c0] : memref<4xi32>
  return
}
