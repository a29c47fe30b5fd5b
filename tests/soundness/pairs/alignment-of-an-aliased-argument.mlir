// One argument's alignment says nothing of another's.
// verdict: counterexample
func.func @f(%arg0: memref<4xi32>, %arg1: memref<4xi32>) {
  %assume_align = memref.assume_alignment %arg0, 64 : memref<4xi32>
  return
}
// -----
func.func @f(%arg0: memref<4xi32>, %arg1: memref<4xi32>) {
  %assume_align = memref.assume_alignment %arg1, 64 : memref<4xi32>
  return
}
