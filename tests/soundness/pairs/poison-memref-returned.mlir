// The caller may write to a fresh buffer, and not to a poison one.
// verdict: counterexample
func.func @f() -> memref<4xi32> {
  %alloc = memref.alloc() : memref<4xi32>
  return %alloc : memref<4xi32>
}
// -----
func.func @f() -> memref<4xi32> {
  %0 = ub.poison : memref<4xi32>
  return %0 : memref<4xi32>
}
